// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Searches the order of a leaf by itself, which is far quicker than within a
// kernel.

#ifndef KARAT_SEARCH_LEAFSEARCH_H
#define KARAT_SEARCH_LEAFSEARCH_H

#include "Search/Random.h"
#include "Unrolled/Plan.h"

#include <map>

namespace karat {

/// Changes \p Order to one that gives other code of about the same price.
/// Returns whether it found one.
bool varyLeaf(const Shape &S, LeafOrder &Order, Random &Dice);

/// Good orders by shape. They depend on the seed and the effort alone, so what
/// is remembered here is no part of a search's state.
class LeafLibrary {
public:
  /// The variants trade cycles for registers, the fastest first.
  static constexpr unsigned NumVariants = 4;

  LeafLibrary(uint64_t Seed, uint64_t Effort) : Seed(Seed), Effort(Effort) {}
  const LeafOrder &get(const Shape &S, unsigned Variant);

private:
  uint64_t Seed, Effort;
  std::map<std::array<unsigned, 6>, LeafOrder> Known;
};

} // namespace karat

#endif // KARAT_SEARCH_LEAFSEARCH_H
