// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Induction/NestInduction.h"
#include "MatchLoops/Induction/Step.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using Kind = Role::Kind;

/// The instructions for all attempts at one nest, and for one step.
constexpr int64_t MaxWork = 60'000, MaxWorkPerStep = 1'000;
/// The symbol of the length.
constexpr unsigned LengthSymbol = 0;

namespace {

/// A part that only grows from round to round.
struct Accumulator {
  /// Into the state's roles.
  size_t Number;
  Dyadic First, Growth;
};

/// One attempt, for one value of the length.
class Run {
public:
  Run(Claim &C, LiveValues &Live, int64_t &Work, int64_t &MaxRounds)
      : C(C), Live(Live), Work(Work), MaxRounds(MaxRounds) {}

  Path operator()(Witness Known);

private:
  void step(Path &P);
  void runRound(Path &P, const Loop *L);
  void runLoop(Path &P);
  std::optional<Path> runAlike(const Path &P, const Path &After,
                               unsigned Period, bool &WantsPeriod);
  bool widen(NestState &Assumed, NestState &Found, NestState &First,
             std::optional<Accumulator> &Total, bool MayAccumulate);

  Claim &C;
  LiveValues &Live;
  int64_t &Work;
  /// For which an accumulator is bounded. When this falls, the attempt is void.
  int64_t &MaxRounds;
  const int64_t RoundsAtStart = MaxRounds;
  unsigned Steps = 0;
};

} // namespace

void Run::step(Path &P) {
  int64_t Left = MaxWorkPerStep;
  if (P.require(Work > 0, "the proof would take too long") &&
      P.require(MaxRounds == RoundsAtStart, "a sum may overflow") &&
      P.require(!P.Known.wasDivided(LengthSymbol), "it divides its length"))
    Step(C, P, Live, Left).run();
  Work -= MaxWorkPerStep - Left + 1;
  ++Steps;
}

/// Until \p L starts its next round or is left. Null stands for the region.
void Run::runRound(Path &P, const Loop *L) {
  auto IsInside = [&] {
    return P.goesOn() && (!L || (P.Repeats != L && L->contains(P.Next)));
  };
  do {
    step(P);
    while (IsInside() && P.Repeats)
      runLoop(P);
  } while (IsInside());
}

/// Until the loop that \p P repeats is left.
void Run::runLoop(Path &P) {
  constexpr unsigned MaxSingleRounds = 40;
  const Loop *L = P.Repeats;
  auto Repeats = [&](const Path &Q) { return Q.goesOn() && Q.Repeats == L; };
  for (unsigned Count = 0; Repeats(P); ++Count) {
    Path After = P;
    runRound(After, L);
    bool WantsPeriod = false;
    std::optional<Path> All;
    if (Repeats(After))
      All = runAlike(P, After, 1, WantsPeriod);
    // Rounds differ by their parity if an inner loop has half as many.
    if (Path Second = After; !All && WantsPeriod) {
      runRound(Second, L);
      if (Repeats(Second))
        All = runAlike(P, Second, 2, WantsPeriod);
    }
    P = std::move(All ? *All : After);
    P.require(Count < MaxSingleRounds, "its rounds are not alike");
  }
}

/// Raises the bounds in \p Assumed to cover those \p Found after a round, and
/// returns whether they had to be. \p First is the state before all rounds.
bool Run::widen(NestState &Assumed, NestState &Found, NestState &First,
                std::optional<Accumulator> &Total, bool MayAccumulate) {
  const auto Old = Assumed.roles(), New = Found.roles();
  bool Raised = false;
  std::optional<size_t> Top;
  for (auto [Number, R] : enumerate(New))
    if (MayAccumulate && R->Growth && R->Growth->isPositive() &&
        (!Top || (R->At - New[*Top]->At).asConstant() > 0))
      Top = Number;
  for (auto [Number, Bound, R] : enumerate(Old, New)) {
    const Dyadic Full = Dyadic::powerOfTwo(int(R->Bits)) - 1;
    const bool IsTotal = Total && Total->Number == Number;
    if (IsTotal ? R->Growth && !(Total->Growth < *R->Growth)
                : !(Bound->Max < R->Max))
      continue;
    Raised = true;
    if (IsTotal)
      Total.reset();
    if (Number == Top && !Total && R->Max < Full) {
      Total = {Number, First.roles()[Number]->Max, *R->Growth};
      Bound->Max = std::min(Full, Total->First + Total->Growth * MaxRounds);
      continue;
    }
    Bound->Max = MayAccumulate && R->Growth ? Full : std::max(Bound->Max, Dyadic(1));
    Dyadic Size = 2;
    while (!(std::max(Bound->Max, R->Max) < Size))
      Size = Size.scaled(1);
    Bound->Max = Size - 1;
  }
  if (!Total)
    return Raised;

  // The code around the loop adds a few more products, and may double the sum.
  constexpr int64_t Margin = 6;
  const Dyadic Room = Dyadic::powerOfTwo(int(New[Total->Number]->Bits) - C.Doubles);
  auto Fits = [&](int64_t Rounds) {
    return Total->First + Total->Growth * (Rounds + Margin) < Room;
  };
  if (!Fits(MaxRounds))
    MaxRounds = Room < Total->First * 4
                    ? MaxRounds / 2
                    : *partition_point(seq(int64_t{0}, MaxRounds), Fits) * 31 / 32;
  return Raised;
}

/// \p After is \p P after \p Period rounds. Returns \p P after all rounds that
/// take the same course, if that is more than one.
std::optional<Path> Run::runAlike(const Path &P, const Path &After,
                                  unsigned Period, bool &WantsPeriod) {
  constexpr unsigned MaxWidenings = 4;
  NestState First = P.State, Second = After.State, Assumed = First;
  if (!First.isLike(Second) || P.Markers.size() != After.Markers.size())
    return std::nullopt;
  SmallVector<int64_t, 32> Moves;
  for (auto [Old, New] : zip_equal(First.indices(), Second.indices())) {
    const std::optional<int64_t> Move = (*New - *Old).asConstant();
    if (!Move)
      return std::nullopt;
    Moves.push_back(*Move);
  }
  auto StateAt = [&](const Index &Round) {
    NestState S = Assumed;
    for (auto [Each, Move] : zip_equal(S.indices(), Moves))
      *Each = *Each + Move * Round;
    return S;
  };

  // A part that grows stays in its place only if no part or stretch moves.
  const size_t Variables = First.Variables.size();
  const bool IsStill =
      Period == 1 && P.Repeats->isInnermost() &&
      all_of(drop_begin(Moves, Variables), [](int64_t Move) { return !Move; });
  std::optional<Accumulator> Total;
  widen(Assumed, Second, First, Total, IsStill);
  for (unsigned Tries = 0; Tries < MaxWidenings; ++Tries) {
    Path Any = P;
    const unsigned Symbol = Any.Known.addSymbol(0), StepsBefore = Steps;
    const Index Round = Index::symbol(Symbol);
    Any.State = StateAt(Round);
    Any.Products.assign(P.Products.size(), {});
    for (unsigned Each = 0; Each < Period; ++Each)
      if (Any.goesOn() && Any.Repeats == P.Repeats)
        runRound(Any, P.Repeats);
    WantsPeriod = Any.Known.wasDivided(Symbol);
    NestState Wanted = StateAt(Round + 1);
    if (!Any.goesOn() || Any.Repeats != P.Repeats || WantsPeriod ||
        Any.Markers.size() != P.Markers.size() || !Any.State.isLike(Wanted) ||
        !equal(make_pointee_range(Any.State.indices()),
               make_pointee_range(Wanted.indices())) ||
        (Total && Steps != StepsBefore + 1))
      return std::nullopt;
    if (widen(Assumed, Any.State, First, Total, IsStill))
      continue;

    const std::optional<Index> Count = Any.Known.countNewest();
    if (!Count || *Count == 1 ||
        (Total && !Any.Known.isAtMost(*Count, MaxRounds)))
      return std::nullopt;
    Any.State = StateAt(*Count);
    for (auto [Sum, Earlier] : zip_equal(Any.Products, P.Products)) {
      std::optional<PointSum> All = Sum.over(Symbol, *Count);
      if (!All)
        return std::nullopt;
      Sum = std::move(*All);
      Sum.add(Earlier);
    }
    return Any;
  }
  return std::nullopt;
}

Path Run::operator()(Witness Known) {
  Path P;
  P.Known = std::move(Known);
  C.start(P);
  int64_t Left = MaxWorkPerStep;
  if (P.goesOn())
    Step(C, P, Live, Left).placeLengths();
  if (P.goesOn())
    runRound(P, nullptr);
  P.require(MaxRounds == RoundsAtStart, "a sum may overflow");
  return P;
}

namespace {

/// Finds the settings with which an attempt succeeds.
class Attempts {
public:
  Attempts(const Nest &Code, const Effect &E, int64_t Longest)
      : Code(Code), E(E), Live(Code), Longest(Longest) {}

  /// For the lengths Stride * k + Rest around \p Near, a range that has no such
  /// length for which the proof fails.
  Expected<LengthRange> prove(int64_t Near, int64_t Stride, int64_t Rest);

  bool WantsStride = false;

private:
  const Nest &Code;
  const Effect &E;
  LiveValues Live;
  const int64_t Longest;
  int64_t Work = MaxWork, MaxRounds = Longest;
  bool Doubles = false;
};

} // namespace

Expected<LengthRange> Attempts::prove(int64_t Near, int64_t Stride,
                                      int64_t Rest) {
  constexpr int64_t FewRounds = 10;
  for (;;) {
    Witness Known;
    Known.addSymbol(Stride ? std::min(Near, MaxRounds) / Stride : 0);
    Claim C(Code, E, Stride * Index::symbol(LengthSymbol) + Rest);
    C.Doubles = Doubles;
    const int64_t Rounds = MaxRounds;
    const Path P = Run(C, Live, Work, MaxRounds)(std::move(Known));
    WantsStride = P.Known.wasDivided(LengthSymbol);
    if (P.Failure.empty() && !WantsStride) {
      LengthRange K{0, MaxOffset};
      for (const Index &Bound : P.Known.conditions().NotNegative)
        if (factorOf(Bound, LengthSymbol) > 0)
          K.Least = std::max(K.Least, -Bound.constantPart());
        else
          K.Most = std::min(K.Most, Bound.constantPart());
      return LengthRange{Stride * (K.Least - 1) + Rest + 1,
                         std::min(Longest, Stride * (K.Most + 1) + Rest - 1)};
    }
    const bool IsSquare = any_of(
        C.Factors, [](auto Pair) { return Pair.first == Pair.second; });
    if (MaxRounds < Rounds && MaxRounds >= FewRounds)
      continue;
    if (WantsStride || !IsSquare || std::exchange(Doubles, true))
      return createStringError(P.Failure);
  }
}

Expected<LengthRange> limbs::proveForEveryLength(const Nest &Code,
                                                 const Effect &E, int64_t Longest) {
  // Long enough that each loop has rounds far from both of its ends.
  constexpr int64_t Typical = 30;
  Attempts Each(Code, E, Longest);
  Expected<LengthRange> All = Each.prove(Typical, 1, 0);
  if (All || !Each.WantsStride)
    return All;
  consumeError(All.takeError());
  LengthRange Both{0, MaxOffset};
  for (int64_t Parity : {0, 1}) {
    Expected<LengthRange> Half = Each.prove(Typical, 2, Parity);
    if (!Half)
      return Half;
    Both = {std::max(Both.Least, Half->Least), std::min(Both.Most, Half->Most)};
  }
  return Both;
}

bool limbs::proveForLength(const Nest &Code, const Effect &E, int64_t Length) {
  return expectedToOptional(Attempts(Code, E, Length).prove(0, 0, Length))
      .has_value();
}
