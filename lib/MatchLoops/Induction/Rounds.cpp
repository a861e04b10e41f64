// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Induction/Rounds.h"
#include "MatchLoops/Induction/Step.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

constexpr int64_t MaxWorkPerStep = 1'000;

namespace {

/// The bounds on the parts of a state that hold in all rounds of a loop.
class Bounds {
public:
  /// With \p IsStill, a part that grows stays in its place.
  Bounds(NestState First, bool IsStill, unsigned Doublings, int64_t &MaxRounds)
      : Assumed(First), First(std::move(First)), IsStill(IsStill),
        Doublings(Doublings), MaxRounds(MaxRounds) {}

  /// Raises them to cover what is \p Found after a round, and returns whether
  /// they had to be.
  bool widen(NestState &Found);
  /// Some hold only for MaxRounds rounds of one step each.
  bool limitRounds() const { return !Growth.empty(); }

  NestState Assumed;

private:
  bool accumulate(size_t Number, const Role &Found);

  NestState First;
  const bool IsStill;
  const unsigned Doublings;
  int64_t &MaxRounds;
  /// For each of the roles that is an accumulator, the most that a round adds.
  std::map<size_t, Dyadic> Growth;
};

class Run {
public:
  Run(Claim &C, Effort &Shared) : C(C), Shared(Shared) {}

  Path operator()(Witness Lengths);

private:
  void step(Path &P);
  void runRound(Path &P, LoopAt L);
  void runLoop(Path &P);
  std::optional<Path> runAlike(const Path &P, NestState After, unsigned Period,
                               bool &WantsPeriod);

  Claim &C;
  Effort &Shared;
  const int64_t MaxRounds = Shared.MaxRounds;
  unsigned Steps = 0, LengthSymbols = 0;
};

} // namespace

/// Returns false for a word that soon wraps round, and so must pass a carry on.
bool Bounds::accumulate(size_t Number, const Role &Found) {
  // The code around the loop adds a few more products.
  constexpr int64_t Margin = 6;
  const Dyadic Room = Dyadic::powerOfTwo(int(Found.Bits - Doublings)),
               Start = First.roles()[Number]->Max;
  auto Fits = [&](int64_t Rounds) {
    return Start + *Found.Growth * (Rounds + Margin) < Room;
  };
  if (!(*Found.Growth * (FewRounds + Margin) < Room) ||
      !(Found.Max + 1 < Dyadic::powerOfTwo(int(Found.Bits))))
    return false;
  // A sum that starts high has come through another loop like this.
  if (!Fits(MaxRounds))
    MaxRounds =
        Room < Start * 4
            ? MaxRounds / 2
            : *partition_point(seq(int64_t{0}, MaxRounds), Fits) * 31 / 32;
  Growth[Number] = *Found.Growth;
  Assumed.roles()[Number]->Max = Start + *Found.Growth * MaxRounds;
  return true;
}

bool Bounds::widen(NestState &Found) {
  bool Raised = false;
  for (auto [Number, Old, New] : enumerate(Assumed.roles(), Found.roles())) {
    const auto Known = Growth.find(Number);
    if (Known != Growth.end() ? New->Growth && !(Known->second < *New->Growth)
                              : !(Old->Max < New->Max))
      continue;
    Raised = true;
    Growth.erase(Number);
    const bool Grows = IsStill && New->Growth;
    if (Grows && accumulate(Number, *New))
      continue;
    Dyadic Size = Dyadic::powerOfTwo(Grows ? int(New->Bits) : 1);
    while (!(std::max(Old->Max, New->Max) < Size))
      Size = Size.scaled(1);
    Old->Max = Size - 1;
  }
  return Raised;
}

void Run::step(Path &P) {
  int64_t Left = MaxWorkPerStep;
  if (P.require(Shared.Work > 0, "the proof would take too long") &&
      P.require(Shared.MaxRounds == MaxRounds, "a sum may overflow"))
    Step(C, P, Shared.Live, Left).run();
  for (unsigned Symbol : seq(LengthSymbols))
    P.require(!P.Known.wasDivided(Symbol), "it divides its length");
  Shared.Work -= MaxWorkPerStep - Left + 1;
  ++Steps;
}

/// Until \p L starts its next round or is left. No loop stands for the region.
void Run::runRound(Path &P, LoopAt L) {
  auto IsInside = [&] {
    if (!P.goesOn() || !L.first)
      return P.goesOn();
    return P.Repeats != L &&
           (L.second ? P.Call == L.second && L.first->contains(P.Next)
                     : L.first->contains(P.Call ? P.Call : P.Next));
  };
  do {
    step(P);
    while (IsInside() && P.Repeats.first)
      runLoop(P);
  } while (IsInside());
}

/// Until the loop that \p P repeats is left.
void Run::runLoop(Path &P) {
  constexpr unsigned MaxSingleRounds = 24;
  const LoopAt L = P.Repeats;
  auto Repeats = [&](const Path &Q) { return Q.goesOn() && Q.Repeats == L; };
  for (unsigned Count = 0; Repeats(P); ++Count) {
    Path After = P;
    runRound(After, L);
    bool WantsPeriod = false;
    std::optional<Path> All;
    if (Repeats(After))
      All = runAlike(P, After.State, 1, WantsPeriod);
    // Rounds differ by their parity if an inner loop has half as many.
    if (WantsPeriod) {
      Path Second = After;
      runRound(Second, L);
      if (Repeats(Second))
        All = runAlike(P, Second.State, 2, WantsPeriod);
    }
    P = std::move(All ? *All : After);
    P.require(Count < MaxSingleRounds, "its rounds are not alike");
  }
}

/// By how much each index of \p Before moves on the way to \p After.
static std::optional<SmallVector<int64_t, 32>> movesBetween(NestState Before,
                                                            NestState &After) {
  if (!Before.isLike(After))
    return std::nullopt;
  SmallVector<int64_t, 32> Moves;
  for (auto [Old, New] : zip_equal(Before.indices(), After.indices())) {
    const std::optional<int64_t> Move = (*New - *Old).asConstant();
    if (!Move)
      return std::nullopt;
    Moves.push_back(*Move);
  }
  return Moves;
}

/// \p After is the state of \p P after \p Period rounds. Returns \p P after all
/// rounds that take the same course, if that is more than one.
std::optional<Path> Run::runAlike(const Path &P, NestState After,
                                  unsigned Period, bool &WantsPeriod) {
  constexpr unsigned MaxWidenings = 4;
  const auto Moves = movesBetween(P.State, After);
  if (!Moves)
    return std::nullopt;
  Bounds Most(P.State,
              Period == 1 && P.Repeats.first->isInnermost() &&
                  all_of(drop_begin(*Moves, P.State.Variables.size()),
                         [](int64_t Move) { return Move == 0; }),
              C.Doubles, Shared.MaxRounds);
  auto StateAt = [&](const Index &Round) {
    NestState S = Most.Assumed;
    for (auto [Each, Move] : zip_equal(S.indices(), *Moves))
      *Each = *Each + Move * Round;
    return S;
  };

  Most.widen(After);
  for (unsigned Tries = 0; Tries < MaxWidenings; ++Tries) {
    Path Any = P;
    const unsigned Round = Any.Known.addSymbol(0), StepsBefore = Steps;
    const NestState Before = Any.State = StateAt(Index::symbol(Round));
    Any.Products.assign(P.Products.size(), {});
    auto Repeats = [&] { return Any.goesOn() && Any.Repeats == P.Repeats; };
    for (unsigned Each = 0; Each < Period && Repeats(); ++Each)
      runRound(Any, P.Repeats);
    WantsPeriod = Any.Known.wasDivided(Round);
    if (!Repeats() || WantsPeriod || Any.Markers.size() != P.Markers.size() ||
        movesBetween(Before, Any.State) != Moves)
      return std::nullopt;
    if (Most.widen(Any.State))
      continue;

    const std::optional<Index> Count = Any.Known.countNewest();
    if (!Count || *Count == 1 ||
        (Most.limitRounds() &&
         (Steps != StepsBefore + 1 || !Any.Known.isAtMost(*Count, MaxRounds))))
      return std::nullopt;
    Any.State = StateAt(*Count);
    for (auto [Sum, Earlier] : zip_equal(Any.Products, P.Products)) {
      std::optional<PointSum> All = Sum.over(Round, *Count);
      if (!All)
        return std::nullopt;
      Sum = std::move(*All);
      Sum.add(Earlier);
    }
    return Any;
  }
  return std::nullopt;
}

Path Run::operator()(Witness Lengths) {
  Path P;
  LengthSymbols = Lengths.symbols();
  P.Known = std::move(Lengths);
  C.start(P);
  int64_t Left = MaxWorkPerStep;
  if (P.goesOn())
    Step(C, P, Shared.Live, Left).placeLengths();
  if (P.goesOn())
    runRound(P, {});
  P.require(Shared.MaxRounds == MaxRounds, "a sum may overflow");
  return P;
}

Path limbs::runRegion(Claim &C, Witness Lengths, Effort &Shared) {
  return Run(C, Shared)(std::move(Lengths));
}
