// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The terms in which the loops of a product state their invariants, for a
// length that is known only at run time.

#ifndef KARAT_LOOPED_PRODUCTINVARIANTS_H
#define KARAT_LOOPED_PRODUCTINVARIANTS_H

#include "Kernel/Invariant.h"
#include "Operations/Product.h"

namespace karat {

/// The part of a product that a nest of loops does, in words of Width bytes.
/// The bytes beyond whole words are left out: the highest, but in a low half
/// the lowest of B and of the result.
struct WordSpan {
  WordSpan(const ProductOp &P, int Width);

  /// The word of A that i lies in, and the word of B for j.
  Index wordOfI() const { return symbols::i() / Width; }
  Index wordOfJ() const { return (symbols::j() - Skipped) / Width; }
  /// The products that the nest does.
  Region all() const;
  /// Those of a square whose word of A is below their word of B.
  Region belowDiagonal() const { return all() & below(wordOfI(), wordOfJ()); }
  /// The first \p Bytes bytes that the nest writes.
  Region start(const Index &Bytes) const {
    return within(symbols::i(), Skipped, Bytes);
  }

  int Width;
  Index Words, Skipped;
  /// The addresses at which the nest begins.
  Index Result, First, Second;
};

/// \p Count registers from \p First that hold a carry.
Invariant::Carry carryIn(unsigned First, unsigned Count, const Index &Offset,
                         int Factor = 1);

} // namespace karat

#endif // KARAT_LOOPED_PRODUCTINVARIANTS_H
