// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What is known about lengths and counters at one place in a proof, and what
// follows from it.

#ifndef KARAT_ALGEBRA_INDEXFACTS_H
#define KARAT_ALGEBRA_INDEXFACTS_H

#include "Algebra/Index.h"

#include <map>

namespace karat {

class IndexFacts {
public:
  void assume(const Region &More) { Known = Known & More; }
  bool areContradictory() const;

  /// Whether \p Claim is proved to hold.
  bool imply(const Region &Claim);
  /// The value of \p E if its form shows it, or if it is proved and small.
  std::optional<int64_t> valueOf(const Index &E);
  /// \p E without the quotients that are proved to be 0 or -1. A fact that is
  /// simplified makes every later question cheaper.
  Index simplified(const Index &E);

  /// Gives \p Accept the values of \p Functions on each part of \p Domain where
  /// all are constant, and returns whether it accepted every part.
  bool
  holdsEverywhere(const Region &Domain, llvm::ArrayRef<StepFunction> Functions,
                  llvm::function_ref<bool(llvm::ArrayRef<int>)> Accept) const;
  /// Whether \p F is proved to be zero on \p Domain.
  bool isZero(const Region &Domain, StepFunction F) const;

private:
  bool implyNotNegative(const Index &E);

  Region Known;
  /// For an expression with no constant part, the best lower bound so far.
  std::map<Index, int64_t, Index::FormOrder> LowerBounds;
};

} // namespace karat

#endif // KARAT_ALGEBRA_INDEXFACTS_H
