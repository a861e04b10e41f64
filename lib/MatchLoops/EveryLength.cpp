// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/EveryLength.h"
#include "Support/Tuning.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

uint64_t limbs::lengthFor(unsigned Bits, const Effect &Probe) {
  return divideCeil(Bits * ProbeLength,
                    std::max(Probe.Operands.front().Bits.Value,
                             Probe.Operands.back().Bits.Value));
}

/// A carry that no sample has can make the effect look different at one length.
static std::optional<Effect> joinNeighbours(TraceAt Traced) {
  constexpr uint64_t MaxTries = 4;
  for (uint64_t N = ProbeLength; N < ProbeLength + MaxTries; ++N)
    if (auto Shorter = Traced(N, 0), Longer = Traced(N + 1, 0);
        Shorter && Longer && !Shorter->Lengths.empty())
      if (std::optional<Effect> Line = Effect::join({&*Shorter, &*Longer}))
        return Line;
  return std::nullopt;
}

/// \p Equal, for unequal lengths too if that can be proved.
static Effect addUnequal(const Nest &Code, TraceAt Traced, Effect Equal) {
  const std::optional<Effect> Other =
      Equal.isWholeProduct() ? Traced(ProbeLength, 1) : std::nullopt;
  const std::optional<Effect> Plane =
      Other ? Equal.skewedTo(*Other) : std::nullopt;
  if (!Plane || !Plane->isWholeProduct())
    return Equal;
  const std::optional<LengthRange> Range = expectedToOptional(
      proveForUnequalLengths(Code, *Plane, Equal.Lengths[0].Value));
  if (!Range || 2 * Range->Most < Equal.Lengths[0].Value)
    return Equal;
  Effect Both = Plane->between(Equal.leastLength(), Range->Most);
  Both.LeastUnequal = std::max(Range->Least, Equal.leastLength());
  return Both;
}

Expected<Effect> limbs::findForEveryLength(const Nest &Code, TraceAt Traced,
                                           bool MayDiffer) {
  const std::optional<Effect> Probe = Traced(ProbeLength, 0),
                              Line = joinNeighbours(Traced);
  if (!Probe || !Line)
    return createStringError("what it does differs from length to length");
  Expected<LengthRange> Range = proveForEveryLength(
      Code, *Line,
      int64_t(lengthFor(8 * tuning::MaxRunTimeLoopBytes + 1, *Probe)) - 1);
  if (!Range)
    return Range.takeError();
  if (Range->Most - Range->Least < int64_t{ProbeLength})
    return createStringError("its rounds are not alike");

  // Below the range, some loop is too short to have a typical round.
  const auto Shortest = int64_t(std::min(
      ProbeLength, lengthFor(8 * tuning::MinRunTimeLoopBytes, *Probe)));
  auto HoldsAt = [&](int64_t N) {
    const std::optional<Effect> Own = Traced(N, 0);
    const Effect Longer = Line->between(N + 1, N + 2);
    return Own &&
           (Effect::join({&*Own, &Longer}) || proveForLength(Code, *Line, N));
  };
  while (Range->Least > Shortest && HoldsAt(Range->Least - 1))
    --Range->Least;
  Effect Equal = Line->between(std::max(Range->Least, Shortest), Range->Most);
  return MayDiffer ? addUnequal(Code, Traced, std::move(Equal)) : Equal;
}
