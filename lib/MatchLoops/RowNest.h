// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A product by rows, proved by induction over them. Round i adds b * a[i] to
// the result from limb i up, and stores its carry above. So after it, the limbs
// written so far hold b * a[0..i] plus what lay in the first row at the start.
// That holds for factors of any two lengths.

#ifndef KARAT_MATCHLOOPS_ROWNEST_H
#define KARAT_MATCHLOOPS_ROWNEST_H

#include "MatchLoops/Row.h"

namespace llvm {
class DominatorTree;
} // namespace llvm

namespace karat::limbs {

struct RowNest {
  llvm::Loop *Outer = nullptr;
  /// The starts of the result and of a, and where the first carry goes. It must
  /// be tested that this is right above the first row.
  const llvm::SCEV *Result = nullptr, *Multiplier = nullptr,
                   *FirstCarry = nullptr;
  /// The rows after the first.
  const llvm::SCEV *Repeats = nullptr;
  /// The conditions under which each round comes to its row, with their values.
  llvm::SmallVector<std::pair<llvm::Value *, bool>, 1> Guards;
};

/// The nest around the loop \p Inner, whose round \p Step is the row \p What.
std::optional<RowNest> matchRowNest(llvm::Loop &Inner, const Round &Step,
                                    const Row &What,
                                    llvm::ScalarEvolution &Evolution,
                                    const llvm::DominatorTree &DT);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_ROWNEST_H
