// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Puts fast paths in front of a region; private to this library.

#ifndef KARAT_LOWER_LOOPREWRITE_H
#define KARAT_LOWER_LOOPREWRITE_H

#include "Lower/LoopFastPath.h"
#include "MatchLoops/Regions.h"

namespace karat::limbs {

/// Tests of the lengths and the data choose among \p Paths. The old code stays
/// for the other cases, and no instruction is erased.
void addFastPaths(const Region &R, llvm::MutableArrayRef<FastPath> Paths,
                  const llvm::DebugLoc &Location, const llvm::DominatorTree &DT,
                  KernelPool &Pool);

/// Removes the code that was replaced, and the seams.
void tidy(llvm::Function &F);

} // namespace karat::limbs

#endif // KARAT_LOWER_LOOPREWRITE_H
