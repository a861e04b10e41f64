// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/RegionSearch.h"
#include "MatchLoops/EveryLength.h"
#include "MatchLoops/Helpers.h"
#include "MatchLoops/LoopIdiom.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

/// The work for one candidate, whatever its lengths: instructions, words and
/// events in the search, and terms in the proofs.
constexpr int64_t MaxWork = 3'000'000, MaxWorkPerTrace = 450'000,
                  MaxTerms = 10'000'000;

/// The sizes of operands, in bits, to try when the program does not tell and
/// induction fails.
constexpr unsigned LikelyBits[] = {256, 128, 192, 160, 224,  168,
                                   96,  384, 512, 521, 1024, 2048};

namespace {

class Search {
public:
  Search(const Candidate &C, Function &F, FunctionAnalysisManager &FAM)
      : C(C), DT(FAM.getResult<DominatorTreeAnalysis>(F)),
        Loops(FAM.getResult<LoopAnalysis>(F)), AA(FAM.getResult<AAManager>(F)),
        Evolution(FAM.getResult<ScalarEvolutionAnalysis>(F)) {}

  Expected<Region> run();
  int64_t spent() const { return MaxWork - Work + (MaxTerms - Terms) / 4; }

private:
  /// How far an attempt got. The reason from the furthest is reported.
  enum class Stage : uint8_t { None, Trace, Operands, Outputs, Proof };
  void refuse(Stage At, const std::string &Why) {
    if (At > Furthest)
      std::tie(Furthest, Reason) = std::tie(At, Why);
  }

  SmallVector<Instruction *> findStarts() const;
  std::vector<Instruction *> findLive(const Trace &T, const Stop &End);
  std::optional<Match> guess(Trace &T, Instruction *Start);
  bool existsAt(const Length &Each, const Instruction *Start) const {
    return DT.dominates(Each.At.Base ? Each.At.Base : Each.Is, Start) &&
           (!Each.From || DT.dominates(Each.From, Start));
  }
  /// With memory that holds lengths, the values that were loaded from it may as
  /// well be computed within the region.
  bool mustPrecede(const Length &Each) const {
    return Each.At.Base || none_of(R.Lengths, [](const Length &Other) {
             return Other.At.Base;
           });
  }
  Trace traceFrom(Instruction *Start, const LengthValues &Lengths);
  bool prove(Match &M, Trace &T, const LengthValues &Lengths);
  bool addFirst(const LengthValues &Lengths);
  bool addFirstInAnyWay(const Loop *L, const PassedLengths &Passed);
  std::optional<Effect> addAnother(const LengthValues &Lengths);
  Error addEveryLength();
  Error addLikely();
  bool mayAlias(Value *X, Value *Y) {
    return !AA.isNoAlias(MemoryLocation::getBeforeOrAfter(X),
                         MemoryLocation::getBeforeOrAfter(Y));
  }
  /// The lengths that a fast path has to test.
  SmallVector<Length, 2> testedLengths() const {
    return to_vector<2>(make_filter_range(R.Lengths, [&](const Length &Each) {
      return existsAt(Each, R.Start);
    }));
  }
  LengthValues withSwitch(LengthValues Lengths) const {
    if (SwitchIs)
      Lengths.push_back(*SwitchIs);
    return Lengths;
  }
  LengthValues all(uint64_t Value) const {
    return withSwitch(
        LengthValues(R.Lengths.size() - SwitchIs.has_value(), Value));
  }

  const Candidate &C;
  const DominatorTree &DT;
  const LoopInfo &Loops;
  AAResults &AA;
  ScalarEvolution &Evolution;
  /// The last instruction before the loop, or the seed of straight-line code.
  Instruction *Anchor = nullptr;
  /// The loop around the region, if there is one.
  const Loop *Level = nullptr;
  Region R;
  Radix Limb;
  /// If the last of the lengths is a condition, its value.
  std::optional<bool> SwitchIs;
  /// The lengths of each instance, and its steps.
  SmallVector<std::pair<LengthValues, unsigned>> Proved;
  int64_t Work = MaxWork, Terms = MaxTerms;
  Stage Furthest = Stage::None;
  std::string Reason = "it has too few multiplications";
};

} // namespace

/// Less is better: the longest operands, then the least else.
static auto demerit(const Match &M) {
  const LimbNumber &A = M.Operands.front(), &B = M.Operands.back();
  return std::tuple(
      -int64_t(A.bits()) * B.bits(), M.Addends.size(),
      count_if(M.Operands, [](const LimbNumber &N) { return !N.Home; }),
      !M.plainResult(), M.OtherWords + M.Outputs.size() + M.LiveOuts.size());
}

static bool feedsStep(const Value &V, unsigned Opcode, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 3;
  return any_of(V.users(), [&](const User *U) {
    const auto *I = cast<Instruction>(U);
    if (I->getOpcode() == Opcode || isa<CallInst>(I))
      return true;
    return Depth < MaxDepth &&
           (I->isCast() || I->isShift() || I->isBitwiseLogicOp() ||
            isa<PHINode>(I)) &&
           feedsStep(*I, Opcode, Depth + 1);
  });
}

/// The anchor, and the places before it where zeroing, a first row or the
/// loads of operands may begin; the latest first.
SmallVector<Instruction *> Search::findStarts() const {
  constexpr unsigned MaxBlocks = 6, MaxStarts = 12;
  SmallSetVector<Instruction *, MaxStarts> Starts;
  const DomTreeNode *Node = DT.getNode(Anchor->getParent());
  bool Blocked = false;
  for (unsigned Blocks = 0; Node && !Blocked && Blocks < MaxBlocks;
       Node = Node->getIDom()) {
    BasicBlock *Block = Node->getBlock();
    if (Level && !Level->contains(Block))
      break;
    if (Loops.getLoopFor(Block) != Level)
      continue;
    Instruction *Last = Blocks++ ? Block->getTerminator() : Anchor;
    SmallVector<Instruction *> Here = {Last};
    Instruction *NearLoad = Last, *Load = Last, *Zero = Last, *Early = Last;
    bool Stored = false;
    for (Instruction *I = Last->getPrevNode(); I; I = I->getPrevNode()) {
      auto *Call = dyn_cast<CallInst>(I);
      Blocked = any_of(R.Lengths,
                       [&](const Length &Each) {
                         return Each.Is == I && mustPrecede(Each);
                       }) ||
                isa<AllocaInst>(I) || I->isVolatile() || I->isEHPad() ||
                (isa<LoadInst>(I) && !I->getType()->isIntegerTy()) ||
                (Call && !isa<IntrinsicInst>(I) &&
                 !isSmallHelper(Call->getCalledFunction()));
      if (Blocked || isa<PHINode>(I))
        break;
      if (isa<MemIntrinsic>(I))
        Here.push_back(I);
      if (isa<LoadInst>(I) && (feedsStep(*I, C.Idiom->StepOpcode) ||
                               any_of(R.Lengths, [&](const Length &Each) {
                                 return Each.At == placeOf(*cast<LoadInst>(I));
                               })))
        (Stored ? Load : NearLoad) = I;
      if (auto *Store = dyn_cast<StoreInst>(I);
          Store && isa<ConstantInt>(Store->getValueOperand()))
        Zero = I;
      if (I->getOpcode() == C.Idiom->StepOpcode ||
          (Call && !isa<IntrinsicInst>(I)))
        Early = I;
      Stored |= I->mayWriteToMemory();
    }
    append_range(Here, ArrayRef({NearLoad, Load, Zero, Early}));
    sort(Here, [](Instruction *X, Instruction *Y) {
      return X != Y && Y->comesBefore(X);
    });
    for (Instruction *I : Here)
      if (Starts.size() < MaxStarts && !I->isEHPad() &&
          all_of(R.Lengths, [&](const Length &Each) {
            return !mustPrecede(Each) || existsAt(Each, I);
          }))
        Starts.insert(I);
  }
  return SmallVector<Instruction *>(Starts.getArrayRef());
}

std::vector<Instruction *> Search::findLive(const Trace &T, const Stop &End) {
  // The next round of an enclosing loop computes every value afresh, so uses
  // there do not count.
  BasicBlock *Last = End.Before->getParent();
  SmallSetVector<const BasicBlock *, 32> After;
  auto Follow = [&](const BasicBlock *Block) {
    for (const BasicBlock *Next : successors(Block))
      if (!Level || Next != Level->getHeader())
        After.insert(Next);
  };
  Follow(Last);
  for (size_t Next = 0; Next < After.size(); ++Next)
    Follow(After[Next]);
  Work -= After.size() + End.Defined;

  auto IsAfter = [&](const Use &U) {
    const auto *At = cast<Instruction>(U.getUser());
    if (const auto *Phi = dyn_cast<PHINode>(At))
      At = Phi->getIncomingBlock(U)->getTerminator();
    return After.contains(At->getParent()) ||
           (At->getParent() == Last && !At->comesBefore(End.Before));
  };
  std::vector<Instruction *> Live;
  for (Instruction *I : ArrayRef(T.Defined).take_front(End.Defined))
    if (any_of(I->uses(), IsAfter) && DT.dominates(I, End.Before))
      Live.push_back(I);
  return Live;
}

/// The best guess among the stops with the most steps that have one.
std::optional<Match> Search::guess(Trace &T, Instruction *Start) {
  constexpr size_t MaxStopsTried = 40;
  Matcher Guesser(*C.Idiom, T, Work);
  for (ArrayRef<Stop> Stops = T.Stops; !Stops.empty() && Work > 0;) {
    unsigned Steps = Stops.back().Steps;
    ArrayRef<Stop> Group =
        Stops.drop_until([&](const Stop &S) { return S.Steps == Steps; });
    Stops = Stops.drop_back(Group.size());
    if (Steps < MinSteps)
      break;
    if (Error E = Guesser.findOperands(Steps)) {
      refuse(Stage::Operands, toString(std::move(E)));
      continue;
    }
    std::optional<Match> Best;
    // The last stop gives the most telling reason for a refusal, so it goes
    // first.
    // Among equal guesses the earliest stop wins.
    for (const Stop &End : reverse(Group)) {
      if (&End != &Group.back() &&
          size_t(&End - Group.begin()) >= MaxStopsTried)
        continue;
      std::vector<Instruction *> Live, Hoistable;
      for (Instruction *I : findLive(T, End))
        (isAvailableAt(I, Start, DT) ? Hoistable : Live).push_back(I);
      Expected<Match> M = Guesser.match(End, Live);
      if (!M) {
        refuse(Stage::Outputs, toString(M.takeError()));
        continue;
      }
      M->Hoistable = std::move(Hoistable);
      if (!Best || demerit(*M) <= demerit(*Best))
        Best = std::move(*M);
    }
    if (Best)
      return Best;
  }
  if (T.Stops.empty() || T.Stops.back().Steps < T.Steps.size() ||
      T.Steps.empty())
    refuse(Stage::Trace, T.Ending.empty() ? Reason : T.Ending);
  return std::nullopt;
}

Trace Search::traceFrom(Instruction *Start, const LengthValues &Lengths) {
  SmallVector<Length, 2> Given;
  LengthValues Values;
  for (auto [Each, Value] : zip_equal(R.Lengths, Lengths))
    if (existsAt(Each, Start)) {
      Given.push_back(Each);
      Values.push_back(Value);
    }
  int64_t Allowed = std::min(Work, MaxWorkPerTrace), Left = Allowed;
  Trace T = trace({*C.Idiom, Start, Anchor, R.End, Given, Values,
                   Level ? &Evolution : nullptr, Limb},
                  DT, Loops, Left);
  Work -= Allowed - Left;
  return T;
}

bool Search::prove(Match &M, Trace &T, const LengthValues &Lengths) {
  SmallVector<Limbs, 4> Numbers;
  const size_t Own = C.Idiom->listNumbers(M, Numbers);
  auto Formula = [&](ArrayRef<Polynomial> Values, Quotients &Known) {
    Polynomial Total = C.Idiom->exact(M, Values.take_front(Own), Known);
    for (const Polynomial &Addend : Values.drop_front(Own))
      Total += Addend;
    return Total;
  };
  Error E = C.Idiom->addPremise(T.Graph, M);
  if (!E) {
    std::vector<Window> Windows;
    std::merge(M.Zeros.begin(), M.Zeros.end(), M.Windows.begin(),
               M.Windows.end(), std::back_inserter(Windows),
               [](const Window &X, const Window &Y) { return X.Low < Y.Low; });
    E = proveWindows(T.Graph, Numbers, Formula, Windows, Terms);
  }
  if (E) {
    refuse(Stage::Proof,
           "it looks like " + M.str() + ", but " + toString(std::move(E)));
    return false;
  }
  LengthValues Tested;
  for (auto [Each, Value] : zip_equal(R.Lengths, Lengths))
    if (existsAt(Each, R.Start))
      Tested.push_back(Value);
  R.Instances.push_back({Effect::of(
      M, T, Tested, [&](Value *X, Value *Y) { return mayAlias(X, Y); })});
  R.Ran.insert_range(ArrayRef(T.Defined).take_front(M.End.Defined));
  Proved.emplace_back(Lengths, M.End.Steps);
  return true;
}

/// Finds where the region starts and ends.
bool Search::addFirst(const LengthValues &Lengths) {
  std::optional<Match> Best;
  Trace OfBest;
  for (Instruction *Start : findStarts()) {
    Trace T = traceFrom(Start, Lengths);
    std::optional<Match> M = T.ReachedAnchor ? guess(T, Start) : std::nullopt;
    const bool IsHopeless = T.TooLong && T.Stops.empty();
    if (M && (!Best || demerit(*M) < demerit(*Best))) {
      Best = std::move(M);
      OfBest = std::move(T);
      R.Start = Start;
    }
    if (Work <= 0 || IsHopeless || (Best && Best->isPlain()))
      break;
  }
  if (!Best || !prove(*Best, OfBest, Lengths))
    return false;
  R.End = Best->End.Before;
  return true;
}

/// Tries each radix, and both values of a condition that the nest \p L tests.
bool Search::addFirstInAnyWay(const Loop *L, const PassedLengths &Passed) {
  const bool Probes = !C.Idiom->NeedsConstantLength &&
                      (!Passed.Complete || Passed.Constants.size() != 1);
  auto Attempt = [&] {
    return any_of(L ? guessRadices(*L) : SmallVector<Radix, 2>(1),
                  [&](Radix X) {
                    if (X.IsSigned && !C.Idiom->TakesSigned) {
                      refuse(Stage::Trace, "its limbs are signed");
                      return false;
                    }
                    Limb = X;
                    return (Probes && addFirst(all(ProbeLength))) ||
                           (!Passed.Constants.empty() &&
                            addFirst(withSwitch(Passed.Constants.back())));
                  });
  };
  if (Attempt())
    return true;
  Value *Switch = L ? findSwitch(*L, R.Lengths) : nullptr;
  if (!Switch)
    return false;
  R.Lengths.push_back({Switch, {}});
  return any_of(ArrayRef({false, true}), [&](bool Value) {
    SwitchIs = Value;
    return Attempt();
  });
}

std::optional<Effect> Search::addAnother(const LengthValues &Lengths) {
  for (auto [Each, Value] : zip_equal(R.Lengths, Lengths))
    if (!isUIntN(Each.bits(), Value))
      return std::nullopt;
  for (auto [Old, I] : zip_equal(make_first_range(Proved), R.Instances))
    if (Old == Lengths)
      return I.What;
  Trace T = traceFrom(R.Start, Lengths);
  if (std::optional<Match> M = guess(T, R.Start); M && prove(*M, T, Lengths))
    return R.Instances.back().What;
  return std::nullopt;
}

Error Search::addEveryLength() {
  const SmallVector<Length, 2> Lengths = testedLengths();
  auto MayAlias = [&](Value *X, Value *Y) { return mayAlias(X, Y); };
  const Nest Code{{*C.Idiom,
                   R.Start,
                   Anchor,
                   R.End,
                   Lengths,
                   {},
                   Level ? &Evolution : nullptr,
                   Radix()},
                  DT,
                  Loops,
                  MayAlias};
  auto Traced = [&](uint64_t First, uint64_t Excess) {
    LengthValues Values = all(First);
    Values.back() += Excess;
    return addAnother(Values);
  };
  return findForEveryLength(Code, Traced,
                            C.WantsUnequal && !SwitchIs &&
                                Lengths.size() == 2 && R.Lengths.size() == 2)
      .moveInto(R.Every);
}

/// The first instance is that of the probe.
Error Search::addLikely() {
  // Steps that the likely lengths may have in all.
  constexpr unsigned MaxLikelySteps = 18'000;
  const uint64_t ProbedSteps = Proved[0].second;
  uint64_t Steps = 0;
  for (unsigned Likely : LikelyBits) {
    const uint64_t Value = lengthFor(Likely, R.Instances[0].What),
                   Cost = ProbedSteps * Value * Value /
                          (ProbeLength * ProbeLength);
    if (Steps + Cost > MaxLikelySteps ||
        is_contained(make_first_range(Proved), all(Value)))
      continue;
    Steps += Cost;
    size_t Known = Proved.size();
    addAnother(all(Value));
    // Then this loop only repeats a product, and the nest inside it should be
    // taken.
    if (Proved.size() > Known &&
        R.Instances.back().What.Description == R.Instances[0].What.Description)
      return createStringError("it repeats one operation, instead of running "
                               "over the limbs of a number");
  }
  return Error::success();
}

Expected<Region> Search::run() {
  constexpr unsigned MaxLengths = 6, MaxPassed = 8;
  Anchor = C.Seed;
  Level = Loops.getLoopFor(Anchor->getParent());
  const Loop *L = C.Header ? Loops.getLoopFor(C.Header) : nullptr;
  if (L) {
    Level = L->getParentLoop();
    const DomTreeNode *Node = DT.getNode(C.Header)->getIDom();
    while (Loops.getLoopFor(Node->getBlock()) != Level && Node->getIDom())
      Node = Node->getIDom();
    Anchor = Node->getBlock()->getTerminator();
    R.Lengths = findLengths(*L, Evolution);
  }
  if (R.Lengths.size() > MaxLengths || any_of(R.Lengths, [&](const Length &X) {
        auto *Phi = dyn_cast<PHINode>(X.Is);
        return X.bits() % 8 || (Phi && Loops.isLoopHeader(Phi->getParent()));
      }))
    return createStringError(
        "its number of rounds does not follow from a few integers that are "
        "fixed before it starts");

  const PassedLengths Passed =
      findPassedLengths(R.Lengths, Anchor->getDataLayout());
  R.OnlyPassed = Passed.Complete;
  if (C.Idiom->NeedsConstantLength && Passed.Constants.empty())
    return createStringError("its length is not a constant");
  if (!addFirstInAnyWay(L, Passed))
    return createStringError(Reason);
  for (const LengthValues &Lengths :
       ArrayRef(Passed.Constants).take_front(MaxPassed))
    addAnother(withSwitch(Lengths));
  if (!Passed.Complete && !C.Idiom->NeedsConstantLength &&
      Proved[0].first == all(ProbeLength)) {
    R.WhyNotEvery = toString(addEveryLength());
    if (Error E = R.Every ? Error::success() : addLikely())
      return E;
  }

  for (auto [I, Lengths] : zip_equal(R.Instances, make_first_range(Proved)))
    I.Passed = is_contained(Passed.Constants,
                            ArrayRef(Lengths).drop_back(SwitchIs.has_value()));
  if (R.Every)
    erase_if(R.Instances, [](const Instance &I) { return !I.Passed; });
  sort(R.Instances, [](const Instance &X, const Instance &Y) {
    return std::lexicographical_compare(
        X.What.Lengths.begin(), X.What.Lengths.end(), Y.What.Lengths.begin(),
        Y.What.Lengths.end(),
        [](Affine U, Affine V) { return U.Value < V.Value; });
  });
  R.Lengths = testedLengths();
  return std::move(R);
}

Expected<Region> limbs::searchRegion(const Candidate &C, Function &F,
                                     FunctionAnalysisManager &FAM,
                                     int64_t &Patience) {
  Search S(C, F, FAM);
  Expected<Region> Found = S.run();
  Patience -= S.spent();
  return Found;
}
