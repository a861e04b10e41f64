// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From a candidate to a proved region: tries a few places to start and to end,
// keeps the best guess, and proves it for each length.

#ifndef KARAT_MATCHLOOPS_REGIONSEARCH_H
#define KARAT_MATCHLOOPS_REGIONSEARCH_H

#include "MatchLoops/Regions.h"

namespace karat::limbs {

/// Fewer steps than this are left to the scalar lowering.
constexpr unsigned MinSteps = 3;

/// Takes the work that it does from \p Patience.
llvm::Expected<Region> searchRegion(const Candidate &C, llvm::Function &F,
                                    llvm::FunctionAnalysisManager &FAM,
                                    int64_t &Patience);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_REGIONSEARCH_H
