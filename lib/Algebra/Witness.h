// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Answers questions about linear expressions by trying one value of each
// symbol, and keeps the inequalities under which all answers stay the same.
// Whatever was concluded from the answers holds wherever those do.

#ifndef KARAT_ALGEBRA_WITNESS_H
#define KARAT_ALGEBRA_WITNESS_H

#include "Algebra/Index.h"

#include <map>

namespace karat {

/// The factor of the symbol with \p Number in \p E.
int64_t factorOf(const Index &E, unsigned Number);
/// \p E with \p Value in place of that symbol.
Index replaced(const Index &E, unsigned Number, const Index &Value);

class Witness {
public:
  /// Symbols are numbered from 0. Returns the number of the new one.
  unsigned addSymbol(int64_t Value);
  unsigned symbols() const { return Values.size(); }
  /// Only a hint: this notes no inequality.
  int64_t valueOf(const Index &E) const;

  bool isAtMost(const Index &A, const Index &B);
  bool isEqual(const Index &A, const Index &B) {
    return isAtMost(A, B) && isAtMost(B, A);
  }
  /// Whether the \p Size values from \p First all lie in [Low, High).
  bool isWithin(const Index &First, const Index &Size, const Index &Low,
                const Index &High) {
    return isAtMost(Low, First) && isAtMost(First + Size, High);
  }
  /// The number in [Least, Least + Modulus) that is congruent to \p E.
  Index wrapped(const Index &E, int64_t Least, int64_t Modulus);
  /// Rounds down. A symbol whose factor \p Divisor does not divide is fixed to
  /// its value.
  Index quotient(const Index &E, int64_t Divisor);
  /// Whether quotient() has fixed the symbol with \p Number.
  bool wasDivided(unsigned Number) const { return Divided >> Number & 1; }

  /// Removes the newest symbol, whose value is 0. Returns for how many of its
  /// values 0, 1, 2, ... the answers stand; none if there is no end to them.
  std::optional<Index> countNewest();
  /// Where the answers stand.
  Region conditions() const;

private:
  void note(const Index &NotNegative);

  llvm::SmallVector<int64_t, 4> Values;
  /// For an expression with no constant part and no common factor, the least
  /// that it may be.
  std::map<Index, int64_t, Index::FormOrder> Bounds;
  uint64_t Divided = 0;
};

} // namespace karat

#endif // KARAT_ALGEBRA_WITNESS_H
