// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What holds in the loops of a Montgomery kernel for a run-time length. The
// stages are those of Verify/ReductionStages.h.

#ifndef KARAT_LOOPED_MONTGOMERYINVARIANTS_H
#define KARAT_LOOPED_MONTGOMERYINVARIANTS_H

#include "Kernel/Invariant.h"
#include "Operations/Montgomery.h"

namespace karat {

/// A loop that passes once along some numbers: \p Pointers, each with where it
/// starts. \p Done bytes were written before it. A \p Sign counts the carry
/// flag.
Invariant passInvariant(llvm::ArrayRef<std::pair<unsigned, Index>> Pointers,
                        int Sign, const Index &Done = 0);

/// The row of the quotient's \p Width bytes from \p Offset.
struct QuotientRow {
  const MontgomeryOp &P;
  Index Offset;
  unsigned Width;
  /// The register with the bit that the row before it has left.
  unsigned Carry;

  /// Before it, in a loop of rows.
  Invariant start(unsigned Depth, const Index &Rounds) const;
  /// After \p Bytes bytes of the modulus, with the row's carry in the registers
  /// from \p Window. \p Counter has the rounds that are left of \p Rounds.
  Invariant after(const Index &Bytes, unsigned Window, unsigned Counter,
                  unsigned CounterBytes, const Index &Rounds) const;

  /// The depth of a loop along the modulus.
  static constexpr unsigned InnerDepth = 2;
};

} // namespace karat

#endif // KARAT_LOOPED_MONTGOMERYINVARIANTS_H
