// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Picks one option for each site, where options share routines that are paid
// for once: a small facility-location problem, solved by local search.

#ifndef KARAT_SELECT_CHOOSER_H
#define KARAT_SELECT_CHOOSER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <vector>

namespace karat {

struct Choice {
  /// What this site alone pays.
  uint64_t Price = 0;
  /// Indices of the routines that it needs, each once.
  llvm::SmallVector<unsigned, 2> Routines;
  /// Options of one style tend to share routines; the search starts from each.
  unsigned Style = 0;
  /// What this site alone takes from a flash budget.
  unsigned Bytes = 0;
};

using Choices = llvm::SmallVector<Choice, 0>;

/// The index of an option for each of \p Sites, which all have at least one.
std::vector<unsigned> choose(llvm::ArrayRef<Choices> Sites,
                             llvm::ArrayRef<uint64_t> RoutinePrices);

/// The same, with a surcharge on flash that is raised until the picks take at
/// most \p Budget bytes. Each site must have an option that takes none.
std::vector<unsigned> chooseWithin(llvm::ArrayRef<Choices> Sites,
                                   llvm::ArrayRef<uint64_t> RoutinePrices,
                                   llvm::ArrayRef<unsigned> RoutineBytes,
                                   unsigned Budget);

} // namespace karat

#endif // KARAT_SELECT_CHOOSER_H
