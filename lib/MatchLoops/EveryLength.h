// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds what a region does as a function of its lengths, from a few traces, and
// has that proved by induction.

#ifndef KARAT_MATCHLOOPS_EVERYLENGTH_H
#define KARAT_MATCHLOOPS_EVERYLENGTH_H

#include "MatchLoops/Induction/NestInduction.h"

namespace karat::limbs {

/// The first length to trace. It shows how many bits a unit of length stands
/// for.
constexpr uint64_t ProbeLength = 8;

/// The least length at which an operand has \p Bits bits, if \p Probe is the
/// effect at the probe's length.
uint64_t lengthFor(unsigned Bits, const Effect &Probe);

/// What a trace proves for the first length and a second that is so much more.
using TraceAt = llvm::function_ref<std::optional<Effect>(uint64_t, uint64_t)>;

/// With \p MayDiffer there are two lengths, which need not be equal.
llvm::Expected<Effect> findForEveryLength(const Nest &Code, TraceAt Traced,
                                          bool MayDiffer);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_EVERYLENGTH_H
