// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From a contract and a plan to a straight-line kernel.

#ifndef KARAT_UNROLLED_SCHEDULE_H
#define KARAT_UNROLLED_SCHEDULE_H

#include "Kernel/Kernel.h"
#include "Unrolled/Plan.h"

namespace karat {

struct ScheduleOptions {
  Tricks Allowed;
  /// Adds hints and phases, which a proof and a reader need.
  bool Annotate = true;
};

/// Whether plans can express the kind of result that \p Spec has.
inline bool canUnroll(const Contract &Spec) {
  return Spec.as<Truncated>() || Spec.as<Reduction>() || Spec.as<Residue>();
}

/// Follows \p Root, filling its gaps from \p Defaults and dropping what it does
/// not use. There is no kernel if the plan leaves too few registers.
std::optional<Kernel> schedule(const Contract &Spec, Plan &Root,
                               const Planner &Defaults,
                               const ScheduleOptions &Options = {});

struct Appraisal {
  Cost Price;
  /// The cycles without the moves that the choice of registers adds, and those
  /// moves in tenths of a cycle.
  uint64_t Bare = 0;
  int64_t Moves = 0;
  /// Equal for plans that give the same code.
  uint64_t Fingerprint = 0;
};

struct AppraisalOptions {
  Tricks Allowed;
  /// Chooses registers, which takes most of the time. Without, moves are
  /// guessed.
  bool Exact = false;
  /// It gives up on a plan that takes more cycles than this without any moves.
  uint64_t Cutoff = ~uint64_t{0};
  /// An exact appraisal of another plan, to reuse if the code is the same.
  const Appraisal *Earlier = nullptr;
};

/// Like schedule(), where only the price is wanted.
std::optional<Appraisal> appraise(const Contract &Spec, Plan &Root,
                                  const Planner &Defaults,
                                  const AppraisalOptions &Options);

} // namespace karat

#endif // KARAT_UNROLLED_SCHEDULE_H
