// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Proves that an effect, which traces have shown for a few lengths, holds for
// every length in a range. The cost does not depend on the lengths.

#ifndef KARAT_MATCHLOOPS_INDUCTION_NESTINDUCTION_H
#define KARAT_MATCHLOOPS_INDUCTION_NESTINDUCTION_H

#include "MatchLoops/Effect.h"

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

  LengthRange operator&(LengthRange Other) const {
    return {std::max(Least, Other.Least), std::min(Most, Other.Most)};
  }
};

/// Values of the first length for which \p Code does \p E. Those above
/// \p Longest are not wanted.
llvm::Expected<LengthRange>
proveForEveryLength(const Nest &Code, const Effect &E, int64_t Longest);
/// The same for one value.
bool proveForLength(const Nest &Code, const Effect &E, int64_t Length);
/// A range in which \p Code does \p E for any two lengths that differ.
llvm::Expected<LengthRange>
proveForUnequalLengths(const Nest &Code, const Effect &E, int64_t Longest);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_INDUCTION_NESTINDUCTION_H
