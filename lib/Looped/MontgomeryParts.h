// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Pieces that the Montgomery kernels share; private to this library.

#ifndef KARAT_LOOPED_MONTGOMERYPARTS_H
#define KARAT_LOOPED_MONTGOMERYPARTS_H

#include "Looped/Blocks.h"
#include "Looped/MemoryLoops.h"
#include "Looped/MontgomeryKernels.h"

namespace karat {

/// Where arguments are kept across calls. A run-time length is in LoopLength.
constexpr unsigned KeptResult = 2, KeptModulus = 4, KeptInverse = 6;
void keepMontgomeryArguments(Assembler &A, const MontgomeryOp &P);

/// The reduced value is at X, with \p Top above it. The result gets it, less
/// the modulus if that is due.
void subtractModulus(Assembler &A, const MontgomeryOp &P, unsigned Top,
                     unsigned Stride);

/// The last loop of that. \p Source points to U - M, or if \p P is lazy to U -
/// R, with the sign in \p Top. The hint needs \p Quotient if no cancellation
/// shows it.
void correctByModulus(Assembler &A, const MontgomeryOp &P, unsigned Top,
                      unsigned Source, unsigned Stride,
                      const NamedNumber &Quotient = {});

} // namespace karat

#endif // KARAT_LOOPED_MONTGOMERYPARTS_H
