// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses among the straight-line kernels for a contract.

#ifndef KARAT_SELECT_SELECTUNROLLED_H
#define KARAT_SELECT_SELECTUNROLLED_H

#include "Catalog/DefaultPlanner.h"
#include "Select/Select.h"
#include "Unrolled/ExpandMontgomery.h"

namespace karat {

struct PlannedKernel {
  Plan Root;
  Kernel Code;
};

/// The fastest stored plan that takes at most \p MaxBytes, or else the
/// smallest; with none stored, the default planner's.
llvm::Expected<PlannedKernel> selectUnrolled(const Contract &Spec,
                                             const Preferences &Prefs,
                                             unsigned MaxBytes = ~0U);

/// Where a search starts, whatever is stored for \p Spec itself: the plan by
/// rule, or for a modular product the built-in plan of the plain one.
llvm::Expected<PlannedKernel> planToSearchFrom(const Contract &Spec);

/// One of the classic algorithms, for a ProductOp or a MontgomeryOp.
llvm::Expected<PlannedKernel>
forceUnrolled(const Contract &Spec, const Preferences &Prefs, Algorithm Kind);

/// The BlockSource of all loops. No user's catalog has a say in it, so that the
/// loops for run-time lengths are the ones that the tests prove.
llvm::ArrayRef<Instr> loopBlock(const Contract &Spec);

} // namespace karat

#endif // KARAT_SELECT_SELECTUNROLLED_H
