// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which products of two bytes one step of a proof by induction adds, and
// whether those are the ones that its invariants say.

#ifndef KARAT_VERIFY_STEPPRODUCTS_H
#define KARAT_VERIFY_STEPPRODUCTS_H

#include "Verify/Ledger.h"

namespace karat {

/// \p Offsets as runs of neighbours: the first of each, and how many.
std::vector<std::pair<Index, int64_t>> runsOf(std::vector<Index> Offsets);

class StepProducts {
public:
  explicit StepProducts(Books &All) : All(All) {}

  /// Guesses the products that \p Change is the sum of, modulo 2^Bits, and
  /// records them. The caller proves the guess, which is at the same weight.
  Polynomial takeFrom(const Weighted &Change, std::optional<int> Bits,
                      IndexFacts &Known);

  /// Whether those recorded are the difference of the two counts, wherever a
  /// product's weight is below 256^Modulus.
  bool leadFromTo(const StepFunction &Before, const StepFunction &After,
                  const std::optional<Index> &Modulus, IndexFacts &Known) const;

private:
  /// The bytes at I and J were multiplied, and added Times times.
  struct Pair {
    Index I, J;
    int Times;
  };
  StepFunction asRectangles() const;

  Books &All;
  std::vector<Pair> Pairs;
};

} // namespace karat

#endif // KARAT_VERIFY_STEPPRODUCTS_H
