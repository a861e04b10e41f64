// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the writes of a trace leave in memory.

#ifndef KARAT_MATCHLOOPS_OUTPUTS_H
#define KARAT_MATCHLOOPS_OUTPUTS_H

#include "MatchLoops/Match.h"

namespace karat::limbs {

/// The parts of the first \p Events events' writes that are not overwritten and
/// whose memory is still alive, in order. Each has a word.
std::vector<Output> findOutputs(Trace &T, unsigned Events);

/// The lifetime markers that \p Events come to: a start for
/// each array that begins with one, and an end for each that finishes with one.
llvm::SmallVector<Event> findLifetimes(llvm::ArrayRef<Event> Events);

/// Turns outputs whose words are \p Windows into copies of the result, and
/// joins the copies that are adjacent.
void joinCopies(std::vector<Output> &Outputs, llvm::ArrayRef<Window> Windows,
                const Trace &T);

/// What a trace assumed about its base pointers.
struct Overlaps {
  /// The region needs each pair to be apart.
  llvm::SmallVector<std::pair<Span, Span>, 2> MustBeApart;
  /// Some other pair may overlap. That is harmless if all reads come first and
  /// the outputs keep their order.
  bool NeedsOrder = false;
};

Overlaps
findOverlaps(const Trace &T, unsigned Events,
             llvm::function_ref<bool(llvm::Value *, llvm::Value *)> MayAlias);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_OUTPUTS_H
