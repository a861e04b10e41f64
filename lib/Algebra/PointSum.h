// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A multiset of points (i, j) whose coordinates are linear in some symbols,
// kept as the sum of x^i y^j over its points. A line of points is a geometric
// series, and so takes two terms however long it is:
//
//     x^a + x^(a + d) + ... + x^(a + (n - 1) d) = (x^a - x^(a + n d)) / (1 -
//     x^d)
//
// Two sums whose terms cancel are the same multiset for all values of the
// symbols.

#ifndef KARAT_ALGEBRA_POINTSUM_H
#define KARAT_ALGEBRA_POINTSUM_H

#include "Algebra/Index.h"

#include <vector>

namespace karat {

class PointSum {
public:
  void add(const Index &I, const Index &J, int64_t Times = 1) {
    Terms.push_back({I, J, Times, {}});
  }
  void add(const PointSum &Other, int64_t Times = 1);
  /// With i and j exchanged.
  PointSum mirrored() const;
  /// The sum over the first \p Count values, from 0, of the symbol with
  /// \p Number. None if some term does not move with it.
  std::optional<PointSum> over(unsigned Number, const Index &Count) const;
  bool isProvedZero() const;

private:
  using Direction = std::pair<int64_t, int64_t>;
  struct Term {
    Index I, J;
    int64_t Times;
    /// It is divided by 1 - x^d for each of these, which are above (0, 0).
    llvm::SmallVector<Direction, 2> Lines;

    void divide(Direction D);
  };
  std::vector<Term> Terms;
};

} // namespace karat

#endif // KARAT_ALGEBRA_POINTSUM_H
