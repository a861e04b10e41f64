// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Round.h"
#include "MatchLoops/IRSemantics.h"
#include "MatchLoops/TraceMemory.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace karat::limbs;

constexpr unsigned MaxInstructions = 100, MaxStride = 16, MaxStreams = 3;

static const SCEVAddRecExpr *asCounter(Value *V, const Loop &L,
                                       ScalarEvolution &Evolution) {
  const auto *Counter = Evolution.isSCEVable(V->getType())
                            ? dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(V))
                            : nullptr;
  return Counter && Counter->getLoop() == &L && Counter->isAffine() ? Counter
                                                                    : nullptr;
}

/// Sorts the accesses of \p L into streams. Each gets an offset from the start
/// of its own.
static bool findStreams(Round &R, Loop &L, ScalarEvolution &Evolution,
                        DenseMap<Instruction *, Address> &Places) {
  SmallVector<std::pair<Instruction *, const SCEV *>> Accesses;
  for (Instruction &I : *L.getHeader()) {
    if ((!I.mayReadOrWriteMemory() && !I.mayHaveSideEffects()) ||
        is_contained(R.Reloads, &I))
      continue;
    Value *Pointer = getLoadStorePointerOperand(&I);
    const SCEVAddRecExpr *Walk =
        Pointer ? asCounter(Pointer, L, Evolution) : nullptr;
    const auto *Step =
        Walk ? dyn_cast<SCEVConstant>(Walk->getOperand(1)) : nullptr;
    if (!Step || I.isVolatile() || I.isAtomic() ||
        getLoadStoreAddressSpace(&I) || !getLoadStoreType(&I)->isIntegerTy() ||
        getLoadStoreType(&I)->getIntegerBitWidth() % 8 ||
        Step->getAPInt().abs().ugt(MaxStride) ||
        (R.Stride && R.Stride != Step->getAPInt().getSExtValue()))
      return false;
    R.Stride = int(Step->getAPInt().getSExtValue());
    Accesses.emplace_back(&I, Walk->getStart());
  }
  auto Distance = [&](const SCEV *To, const Stream &From) {
    return Evolution.computeConstantDifference(To, From.Start)
        .value_or(APInt(16, MaxStride))
        .getSExtValue();
  };
  auto StreamOf = [&](const SCEV *Start) {
    return find_if(R.Streams, [&](const Stream &S) {
      return std::abs(Distance(Start, S)) < std::abs(R.Stride);
    });
  };
  for (auto [I, Start] : Accesses)
    if (Stream *S = StreamOf(Start); S == R.Streams.end())
      R.Streams.push_back({Start, getLoadStorePointerOperand(I)});
    else if (Distance(Start, *S) < 0)
      S->Start = Start;
  return !R.Streams.empty() && R.Streams.size() <= MaxStreams &&
         all_of(Accesses, [&](auto Access) {
           Stream *S = StreamOf(Access.second);
           if (S == R.Streams.end())
             return false;
           const int Offset = int(Distance(Access.second, *S));
           Places[Access.first] = {S->Pointer, Offset};
           return Offset >= 0 && Offset + int(getLoadStoreType(Access.first)
                                                  ->getIntegerBitWidth() /
                                              8) <=
                                     std::abs(R.Stride);
         });
}

/// Each stream must be read whole, written whole, or both.
static bool summarize(Round &R, TraceMemory &Memory, ArrayRef<WordId> Before) {
  const unsigned Whole = maskTrailingOnes<unsigned>(std::abs(R.Stride));
  DenseMap<Value *, unsigned> Read, Written;
  unsigned AnyWritten = 0;
  for (const Event &E : R.Run.Events) {
    const unsigned Bytes = maskTrailingOnes<unsigned>(E.Bytes) << E.At.Offset;
    (E.What == Event::Kind::Read ? Read : Written)[E.At.Base] |= Bytes;
    R.ReadsFirst &= E.What != Event::Kind::Read || !(AnyWritten & Bytes);
    AnyWritten |= E.What == Event::Kind::Write ? Bytes : 0;
  }
  for (auto [S, Old] : zip_equal(R.Streams, Before)) {
    S.Before = Read.contains(S.Pointer) ? Old : NoWord;
    S.After = Written.contains(S.Pointer)
                  ? Memory.read({S.Pointer, 0}, std::abs(R.Stride))
                  : NoWord;
  }
  return Written.size() <= 1 &&
         all_of(concat<unsigned>(make_second_range(Read),
                                 make_second_range(Written)),
                [&](unsigned Bytes) { return Bytes == Whole; });
}

bool Round::isReload(const Instruction &I, const Loop &L) {
  const auto *Load = dyn_cast<LoadInst>(&I);
  return Load && Load->isSimple() && !Load->getPointerAddressSpace() &&
         L.isLoopInvariant(Load->getPointerOperand());
}

std::optional<Round> Round::of(Loop &L, ScalarEvolution &Evolution,
                               function_ref<bool(const Value *)> IsZero) {
  BasicBlock &Body = *L.getHeader();
  if (L.getNumBlocks() != 1 || !L.getLoopPredecessor() || !L.getExitBlock() ||
      Body.size() > MaxInstructions)
    return std::nullopt;
  Round R;
  for (PHINode &Phi : Body.phis())
    if (!asCounter(&Phi, L, Evolution) &&
        (!Phi.getType()->isIntegerTy() || std::exchange(R.Carry, &Phi)))
      return std::nullopt;
  auto IsInside = [&](User *U) { return L.contains(cast<Instruction>(U)); };
  for (Instruction &I : Body)
    if (isReload(I, L) && none_of(I.users(), IsInside))
      R.Reloads.push_back(cast<LoadInst>(&I));
  DenseMap<Instruction *, Address> Places;
  if (!R.Carry || !findStreams(R, L, Evolution, Places) ||
      !Evolution.hasLoopInvariantBackedgeTakenCount(&L))
    return std::nullopt;
  R.Repeats = Evolution.getBackedgeTakenCount(&L);

  WordGraph &G = R.Run.Graph;
  TraceMemory Memory(R.Run);
  SmallVector<WordId, MaxStreams> Before;
  for (const Stream &S : R.Streams)
    Before.push_back(Memory.read({S.Pointer, 0}, std::abs(R.Stride)));
  R.Run.Events.clear();
  R.Run.Values[R.Carry].Word = R.CarryIn =
      G.input(R.Carry->getType()->getIntegerBitWidth());
  // Counters have no word; nor has what uses them.
  auto Get = [&](Value *V) {
    Content &Known = R.Run.Values[V];
    if (Known || !V->getType()->isIntegerTy() || !L.isLoopInvariant(V))
      return Known;
    const unsigned Bits = V->getType()->getIntegerBitWidth();
    const KnownBits Some = computeKnownBits(V, Body.getDataLayout());
    if (Some.isConstant() || IsZero(V))
      Known.Word = G.constant(Some.One);
    else
      Known.Word = G.resize(G.input(std::min<unsigned>(
                                Bits, alignTo(Some.countMaxActiveBits(), 8))),
                            Bits);
    return Known;
  };
  for (Instruction &I :
       make_range(Body.getFirstNonPHIIt(), std::prev(Body.end()))) {
    Content Made;
    if (is_contained(R.Reloads, &I))
      continue;
    if (isa<LoadInst>(I))
      Made.Word =
          Memory.read(Places[&I], I.getType()->getIntegerBitWidth() / 8);
    else if (!isa<StoreInst>(I))
      Made = evaluateOperation(cast<Operator>(I), Get, G, I.getDataLayout());
    else if (WordId W = Get(I.getOperand(0)).Word; W != NoWord)
      Memory.write(Places[&I], G.bits(W) / 8, W);
    else
      return std::nullopt;
    R.Run.Values[&I] = Made;
  }
  for (Instruction &I : Body) {
    if (all_of(I.users(), IsInside) || is_contained(R.Reloads, &I) ||
        asCounter(&I, L, Evolution))
      continue;
    R.LiveOuts[&I] = Get(&I).Word;
    if (R.LiveOuts[&I] == NoWord)
      return std::nullopt;
  }
  R.CarryOut = Get(R.Carry->getIncomingValueForBlock(&Body)).Word;
  if (R.CarryOut == NoWord || !summarize(R, Memory, Before))
    return std::nullopt;
  return R;
}

WordId Round::substitute(WordId W, ArrayRef<Equation> Changes) {
  WordGraph &G = Run.Graph;
  std::vector<WordId> New(W + 1, NoWord);
  auto Visit = [&](WordId Old, auto &Again) -> WordId {
    if (Old == NoWord || New[Old] != NoWord)
      return Old == NoWord ? Old : New[Old];
    for (auto [From, To] : Changes)
      if (From == Old)
        return To;
    const Word Model = G[Old];
    return New[Old] = Model.A == NoWord
                          ? Old
                          : G.like(Model, {Again(Model.A, Again),
                                           Again(Model.B, Again),
                                           Again(Model.C, Again)});
  };
  return Visit(W, Visit);
}
