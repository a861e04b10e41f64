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

} // namespace karat

#endif // KARAT_LOOPED_MONTGOMERYPARTS_H
