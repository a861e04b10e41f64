// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Proves that an effect, which traces have shown for a few lengths, holds for
// every length in a range. The cost does not depend on the lengths.
//
// The region runs with its lengths as symbols. Questions about counters and
// addresses are answered by a Witness, so there is one path. When a round of a
// loop leads from a state S to one that differs only by constants D, the round
// is run again from S + t * D. If that leads to S + (t + 1) * D, all rounds
// that take the same course are done at once.

#ifndef KARAT_MATCHLOOPS_INDUCTION_NESTINDUCTION_H
#define KARAT_MATCHLOOPS_INDUCTION_NESTINDUCTION_H

#include "MatchLoops/Effect.h"

namespace llvm {
class Loop;
} // namespace llvm

namespace karat::limbs {

/// A region, as in a request for a trace.
struct Nest {
  TraceRequest Request;
  const llvm::DominatorTree &DT;
  const llvm::LoopInfo &Loops;
  llvm::function_ref<bool(llvm::Value *, llvm::Value *)> MayAlias;
};

/// Both ends are included.
struct LengthRange {
  int64_t Least, Most;
};

/// Values of the first length for which \p Code does \p E. Those above
/// \p Longest are not wanted.
llvm::Expected<LengthRange>
proveForEveryLength(const Nest &Code, const Effect &E, int64_t Longest);
/// The same for one value.
bool proveForLength(const Nest &Code, const Effect &E, int64_t Length);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_INDUCTION_NESTINDUCTION_H
