// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A run proves the effect for the lengths at which the region takes the same
// course as at the lengths that it tries. This chooses runs that cover a range.

#include "MatchLoops/Induction/NestInduction.h"
#include "MatchLoops/Induction/Rounds.h"

#include "llvm/ADT/Sequence.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

/// The instructions that all runs for one proof may trace.
constexpr int64_t MaxWork = 80'000;
/// Long enough that each loop has rounds far from both of its ends.
constexpr int64_t TypicalLength = 30, TypicalGap = 13;

namespace {

class Runs {
public:
  Runs(const Nest &Code, const Effect &E, int64_t Longest)
      : Code(Code), E(E), Longest(Longest),
        Shared{LiveValues(Code), MaxWork, Longest} {}

  /// The conditions on the symbols under which the effect holds for the first
  /// length \p First and a second that is \p Excess more. Symbol 0 is tried at
  /// a typical length over \p Stride, and symbol 1 at a typical gap.
  Expected<Region> prove(const Index &First, const Index &Excess = 0,
                         int64_t Stride = 1);
  /// The same as a range of symbol 0, which is the only one.
  Expected<LengthRange> proveLine(const Index &First, const Index &Excess = 0,
                                  int64_t Stride = 1);
  /// With \p Sign, the second length is the longer one.
  Expected<LengthRange> proveHalfPlane(int64_t Sign);

  /// The last run failed because its course depends on a remainder.
  bool WantsStride = false;

private:
  const Nest &Code;
  const Effect &E;
  const int64_t Longest;
  Effort Shared;
  bool Doubles = false;
};

} // namespace

Expected<Region> Runs::prove(const Index &First, const Index &Excess,
                             int64_t Stride) {
  for (;;) {
    const int64_t Rounds = Shared.MaxRounds;
    Witness Lengths;
    Lengths.addSymbol(std::min(TypicalLength, Rounds) / Stride);
    Lengths.addSymbol(TypicalGap);
    Claim C(Code, E, First, Excess);
    C.Doubles = Doubles;
    const Path P = runRegion(C, std::move(Lengths), Shared);
    if (P.Failure.empty())
      return P.Known.conditions();
    WantsStride = P.Known.wasDivided(0);
    if (Shared.MaxRounds < Rounds && Shared.MaxRounds >= FewRounds)
      continue;
    const bool IsSquare =
        any_of(C.Factors, [](auto Pair) { return Pair.first == Pair.second; });
    if (WantsStride || !IsSquare || std::exchange(Doubles, true))
      return createStringError(P.Failure);
  }
}

/// The bounds that \p Conditions put on the symbol with \p Number alone.
static LengthRange rangeOf(const Region &Conditions, unsigned Number) {
  LengthRange Range{0, MaxOffset};
  for (const Index &Bound : Conditions.NotNegative)
    if (Bound.multiples().size() == 1 && factorOf(Bound, Number))
      Range = Range & (factorOf(Bound, Number) > 0
                           ? LengthRange{-Bound.constantPart(), MaxOffset}
                           : LengthRange{0, Bound.constantPart()});
  return Range;
}

Expected<LengthRange> Runs::proveLine(const Index &First, const Index &Excess,
                                      int64_t Stride) {
  Expected<Region> Conditions = prove(First, Excess, Stride);
  if (!Conditions)
    return Conditions.takeError();
  return rangeOf(*Conditions, 0);
}

/// The symbols are the shorter length and the gap. Narrow gaps take a course of
/// their own.
Expected<LengthRange> Runs::proveHalfPlane(int64_t Sign) {
  auto FirstFor = [&](const Index &Gap) {
    return Index::symbol(0) + (Sign < 0 ? Gap : 0);
  };
  Expected<Region> Wide =
      prove(FirstFor(Index::symbol(1)), Sign * Index::symbol(1));
  if (!Wide)
    return Wide.takeError();
  const int64_t Least = rangeOf(*Wide, 0).Least,
                MinGap = std::max<int64_t>(1, rangeOf(*Wide, 1).Least);
  auto HoldsAt = [&](int64_t Shorter, int64_t Gap) {
    return all_of(Wide->NotNegative, [&](const Index &Bound) {
      return replaced(replaced(Bound, 0, Shorter), 1, Gap).constantPart() >= 0;
    });
  };
  // Linear conditions hold in a triangle if they hold at its corners.
  LengthRange Both{Least, Least};
  for (int64_t Most = Least + MinGap;
       Most <= Longest && HoldsAt(Least, MinGap) &&
       HoldsAt(Least, Most - Least) && HoldsAt(Most - MinGap, MinGap);
       ++Most)
    Both.Most = Most;

  for (int64_t Gap : seq(int64_t{1}, MinGap)) {
    Expected<LengthRange> Shorter = proveLine(FirstFor(Gap), Sign * Gap);
    if (!Shorter)
      return Shorter;
    Both = Both & LengthRange{Shorter->Least, Shorter->Most + Gap};
  }
  return Both;
}

/// A loop that is unrolled, or that goes halfway, takes a run for each
/// remainder of the length.
Expected<LengthRange>
limbs::proveForEveryLength(const Nest &Code, const Effect &E, int64_t Longest) {
  constexpr int64_t MaxStride = 4;
  Runs Each(Code, E, Longest);
  LengthRange All{0, Longest};
  for (int64_t Stride = 1, Rest = 0; Rest < Stride;) {
    Expected<LengthRange> K =
        Each.proveLine(Stride * Index::symbol(0) + Rest, 0, Stride);
    if (K) {
      All = All & LengthRange{Stride * (K->Least - 1) + Rest + 1,
                              Stride * (K->Most + 1) + Rest - 1};
      ++Rest;
    } else if (Each.WantsStride && Rest == 0 && Stride < MaxStride) {
      consumeError(K.takeError());
      Stride *= 2;
    } else {
      return K;
    }
  }
  return All;
}

bool limbs::proveForLength(const Nest &Code, const Effect &E, int64_t Length) {
  return !errorToBool(Runs(Code, E, Length).prove(Length).takeError());
}

Expected<LengthRange> limbs::proveForUnequalLengths(const Nest &Code,
                                                    const Effect &E,
                                                    int64_t Longest) {
  Runs Each(Code, E, Longest);
  Expected<LengthRange> Above = Each.proveHalfPlane(1);
  if (!Above)
    return Above;
  Expected<LengthRange> Below = Each.proveHalfPlane(-1);
  if (!Below)
    return Below;
  return *Above & *Below;
}
