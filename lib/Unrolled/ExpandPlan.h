// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From a contract and a plan to byte operations.

#ifndef KARAT_UNROLLED_EXPANDPLAN_H
#define KARAT_UNROLLED_EXPANDPLAN_H

#include "RegAlloc/Program.h"
#include "Unrolled/Plan.h"

namespace karat {

struct Expansion {
  Program Ops;
  /// Before this operation, the result's place may still hold an input.
  unsigned ScratchFrom = 0;
};

/// Follows \p Root, filling its gaps from \p Defaults.
Expansion expand(const Contract &Spec, Plan &Root, const Planner &Defaults,
                 Tricks Allowed, bool Annotate);

} // namespace karat

#endif // KARAT_UNROLLED_EXPANDPLAN_H
