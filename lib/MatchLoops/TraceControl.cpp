// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Control flow. A branch on the lengths is followed. A branch on data is run
// both ways up to where they join, and what they leave is merged.

#include "MatchLoops/Tracer.h"
#include "WordProof/CarryLogic.h"
#include "WordProof/Conditions.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

constexpr const char *OnData = "a branch depends on the data";

bool Tracer::enter(BasicBlock *To, BasicBlock *From) {
  if (!inHelper() && DT.dominates(To, Request.Start->getParent()))
    return fail("it runs on into the next round of the loop around it");
  SmallVector<Content, 8> Incoming;
  for (PHINode &Phi : To->phis())
    Incoming.push_back(get(Phi.getIncomingValueForBlock(From)));
  Budget -= Incoming.size();
  for (auto [Phi, C] : zip_equal(To->phis(), Incoming))
    define(Phi, C);
  return true;
}

bool Tracer::executeBody(BasicBlock &Block) {
  return all_of(make_range(Block.getFirstNonPHIIt(), std::prev(Block.end())),
                [&](Instruction &I) { return execute(I); });
}

/// The first block that every way from \p Block comes to, or null.
BasicBlock *Tracer::joinAfter(BasicBlock *Block) {
  Function &F = *Block->getParent();
  auto [Entry, IsNew] = Joins.try_emplace(&F, F);
  if (IsNew)
    Budget -= 4 * F.size();
  const DomTreeNode *Node = Entry->second.getNode(Block);
  return Node && Node->getIDom() ? Node->getIDom()->getBlock() : nullptr;
}

/// Leaves the values and the memory as they were.
bool Tracer::runArm(BasicBlock *First, BasicBlock *From, BasicBlock *Join,
                    Arm &Result) {
  SaveAndRestore Recording(InArm, &Result.Defined);
  SaveAndRestore Depth(ArmDepth, ArmDepth + 1);
  BasicBlock *Block = enter(First, From) ? First : nullptr;
  Result.Stores = Memory.tryOut([&] {
    while (Block && Block != Join)
      Block = executeBody(*Block) ? leave(*Block->getTerminator()) : nullptr;
  });
  for (PHINode &Phi : Join->phis())
    Result.Phis.push_back(Values->lookup(&Phi));
  for (const auto &[I, Old] : Result.Defined)
    (*Values)[I] = Old;
  return Block != nullptr;
}

BasicBlock *Tracer::takeBothArms(BranchInst &Branch, WordId Bit) {
  constexpr unsigned MaxDepth = 4, MaxPlainSteps = 100;
  auto Refuse = [&](const char *Reason) {
    fail(Reason);
    return nullptr;
  };
  BasicBlock *Here = Branch.getParent(), *Join = joinAfter(Here);
  if (!Join || ArmDepth == MaxDepth)
    return Refuse(OnData);

  // A long arm is worth running only if the other one skips it for a zero.
  std::optional<ZeroTest> Test = asZeroTest(G, Bit);
  SaveAndRestore Limit(
      Reserve, Test ? Reserve : std::max(Reserve, Budget - MaxPlainSteps));
  WordId FirstWord = G.size();
  size_t FirstEvent = T.Events.size(), Inputs = Memory.inputs();
  Arm Arms[2];
  for (auto [Index, Each] : enumerate(Arms))
    if (!runArm(Branch.getSuccessor(Index), Here, Join, Each))
      return nullptr;

  SmallSetVector<std::tuple<Value *, int, unsigned>, 8> Stored;
  for (const Event &E : drop_begin(T.Events, FirstEvent))
    if (E.What == Event::Kind::Write)
      Stored.insert({E.At.Base, E.At.Offset, E.Bytes});
  SmallVector<Choice> Choices;
  for (auto [Base, Offset, Bytes] : Stored) {
    if (8 * Bytes > MaxWordBits)
      return Refuse("what it writes depends on the data");
    Choices.push_back(
        {Memory.writtenAfter(Arms[0].Stores, {Base, Offset}, Bytes),
         Memory.writtenAfter(Arms[1].Stores, {Base, Offset}, Bytes)});
    if (is_contained(Choices.back(), NoWord))
      return Refuse("what it writes depends on the data");
  }
  for (auto [X, Y] : zip_equal(Arms[0].Phis, Arms[1].Phis))
    Choices.push_back({X.Word, Y.Word});
  if (Test)
    Test->dropShortcuts(G, FirstWord, Choices, Budget);

  // An arm may read new memory only if it might as well always be taken.
  bool MaySelect = Memory.inputs() == Inputs;
  auto Merge = [&](const Choice &C) {
    return C[0] == C[1]                            ? C[0]
           : MaySelect && !is_contained(C, NoWord) ? choose(G, Bit, C[0], C[1])
                                                   : NoWord;
  };
  for (auto [Where, C] : zip_first(Stored, Choices)) {
    auto [Base, Offset, Bytes] = Where;
    WordId W = Merge(C);
    if (W == NoWord)
      return Refuse("what it reads depends on the data");
    Memory.write({Base, Offset}, Bytes, W);
  }
  // What else an arm defined may differ between them.
  for (const Arm &Each : Arms)
    for (Instruction *I : make_first_range(Each.Defined))
      define(*I, {});
  for (auto [Phi, X, Y, C] : zip_equal(Join->phis(), Arms[0].Phis, Arms[1].Phis,
                                       drop_begin(Choices, Stored.size())))
    define(Phi, {Merge(C), X.Second == Y.Second ? X.Second : NoWord,
                 X.Pointer == Y.Pointer ? X.Pointer : Address(),
                 X.InBounds && Y.InBounds, X.IsLimit || Y.IsLimit});
  return Join;
}

BasicBlock *Tracer::leave(Instruction &Terminator) {
  if (--Budget < Reserve) {
    T.TooLong = Budget < 0;
    fail(T.TooLong ? "it has more rounds than the analysis follows" : OnData);
    return nullptr;
  }
  auto *Branch = dyn_cast<BranchInst>(&Terminator);
  auto *Switch = dyn_cast<SwitchInst>(&Terminator);
  BasicBlock *Next = nullptr;
  if (Branch && Branch->isUnconditional()) {
    Next = Branch->getSuccessor(0);
  } else if (Branch || Switch) {
    WordId W =
        get(Branch ? Branch->getCondition() : Switch->getCondition()).Word;
    if (Branch && W != NoWord)
      W = simplifyCondition(G, W, Budget);
    const APInt *Value = W == NoWord ? nullptr : G.constantOf(W);
    if (Value && Branch)
      Next = Branch->getSuccessor(Value->isZero());
    else if (Value)
      Next =
          Switch->findCaseValue(ConstantInt::get(Switch->getContext(), *Value))
              ->getCaseSuccessor();
    else if (Branch && W != NoWord)
      return takeBothArms(*Branch, W);
    else
      fail(OnData);
  }
  if (!Next)
    fail("it leaves the function");
  return Next && enter(Next, Terminator.getParent()) ? Next : nullptr;
}

void Tracer::addStop(Instruction &Before) {
  if (T.ReachedAnchor && (T.Stops.empty() || T.Stops.back().Before != &Before))
    T.Stops.push_back({&Before, unsigned(T.Events.size()),
                       unsigned(T.Steps.size()), unsigned(T.Defined.size()),
                       unsigned(T.ShortLimbs.size())});
}

Trace Tracer::run() {
  constexpr unsigned MaxIdleLoops = 2;
  T.Limb = Request.Limb;
  for (auto [Each, Value] : zip_equal(Request.Lengths, Request.Binding)) {
    if (Each.From) {
      Content End = get(Each.From);
      End.Pointer.Offset += int(Value) * Each.Stride;
      End.IsLimit = true;
      T.Values[Each.Is] = End;
      continue;
    }
    WordId W = G.constant(Each.bits(), Value);
    if (!Each.At.Base) {
      T.Values[Each.Is].Word = W;
      continue;
    }
    Address At = get(Each.At.Base).Pointer + Each.At.Offset;
    Memory.assume(canonical(At.Base) + At.Offset, W);
  }

  const Loop *Level = Loops.getLoopFor(Request.Start->getParent());
  // Since the last step: the loops entered, and the steps before them.
  unsigned IdleLoops = 0, StepsThen = 0;
  bool OnLevel = true, Changed = false;
  for (Instruction *I = Request.Start;;) {
    if (OnLevel &&
        (Request.End ? I == Request.End
                     : Changed || I->isTerminator() || isa<CallInst>(I) ||
                           I->getOpcode() == Request.Idiom.StepOpcode))
      addStop(*I);
    if (I == Request.End)
      break;
    T.ReachedAnchor |= I == Request.Anchor;
    if (!I->isTerminator()) {
      size_t Events = T.Events.size();
      if (!execute(*I)) {
        if (OnLevel && !Request.End && !isa<CallInst>(I))
          addStop(*I);
        break;
      }
      Changed = T.Events.size() != Events && !isa<LoadInst>(I);
      I = I->getNextNode();
      continue;
    }

    BasicBlock *Next = leave(*I);
    if (!Next || (Level && !Level->contains(Next)))
      break;
    bool WasOnLevel = std::exchange(OnLevel, Loops.getLoopFor(Next) == Level);
    if (T.Steps.size() != StepsThen)
      IdleLoops = 0;
    StepsThen = T.Steps.size();
    if (WasOnLevel && !OnLevel && T.ReachedAnchor && ++IdleLoops > MaxIdleLoops)
      break;
    Changed = !WasOnLevel;
    I = &*Next->getFirstNonPHIIt();
  }
  return std::move(T);
}

Trace limbs::trace(const TraceRequest &Request, const DominatorTree &DT,
                   const LoopInfo &Loops, int64_t &Budget) {
  return Tracer(Request, DT, Loops, Budget).run();
}
