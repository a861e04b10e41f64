// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs a region with its lengths as symbols; private to this folder.
//
// Questions about counters and addresses are answered by a Witness, so there is
// one path. When a round of a loop leads from a state S to one that differs
// only by constants D, the round is run again from S + t * D. If that leads to
// S + (t + 1) * D, all rounds that take the same course are done at once.

#ifndef KARAT_MATCHLOOPS_INDUCTION_ROUNDS_H
#define KARAT_MATCHLOOPS_INDUCTION_ROUNDS_H

#include "MatchLoops/Induction/Claim.h"
#include "MatchLoops/Induction/LiveValues.h"

namespace karat::limbs {

/// What the runs of one region share.
struct Effort {
  LiveValues Live;
  /// The instructions that may still be traced.
  int64_t Work;
  /// The rounds for which a growing sum is bounded. A run that finds too little
  /// room for them lowers this, and fails.
  int64_t MaxRounds;
};

/// No nest that is worth a proof overflows its sums in so few rounds.
constexpr int64_t FewRounds = 10;

/// \p Lengths has the symbols that the claim's lengths are made of.
Path runRegion(Claim &C, Witness Lengths, Effort &Shared);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_INDUCTION_ROUNDS_H
