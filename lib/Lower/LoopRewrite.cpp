// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/LoopRewrite.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;

static void hoist(Value *V, Instruction *Start, const DominatorTree &DT) {
  auto *I = dyn_cast_or_null<Instruction>(V);
  if (!I || DT.dominates(I, Start))
    return;
  for (Value *Operand : I->operands())
    hoist(Operand, Start, DT);
  I->moveBefore(Start->getIterator());
  I->dropUBImplyingAttrsAndMetadata();
  I->dropLocation();
}

/// Moves before the region what \p E needs, or what is used after it.
static void hoistFor(const Effect &E, Instruction *Start,
                     const DominatorTree &DT) {
  SmallVector<Value *> Needed = E.bases();
  append_range(Needed, E.Hoistable);
  for (Value *V : Needed)
    hoist(V, Start, DT);
}

/// An end pointer on the wrong side of its start gives 0, and one between two
/// steps a number with a high bit. No fast path has such a length.
static Value *stepsTo(IRBuilderBase &B, const Length &End) {
  Value *High = B.CreatePtrToInt(End.Is, B.getInt16Ty()),
        *Low = B.CreatePtrToInt(End.From, B.getInt16Ty());
  if (End.Stride < 0)
    std::swap(High, Low);
  Value *Bytes = B.CreateBinaryIntrinsic(Intrinsic::usub_sat, High, Low);
  return B.CreateIntrinsic(
      Intrinsic::fshr, {B.getInt16Ty()},
      {Bytes, Bytes, B.getInt16(Log2_32(std::abs(End.Stride)))});
}

static Value *read(IRBuilderBase &B, const Length &Each) {
  Value *V = Each.From ? stepsTo(B, Each) : Each.Is;
  if (Each.At.Base)
    V = B.CreateAlignedLoad(
        V->getType(),
        B.CreatePtrAdd(Each.At.Base,
                       ConstantInt::getSigned(B.getInt16Ty(), Each.At.Offset)),
        Align(1));
  return isGuaranteedNotToBeUndefOrPoison(V) ? V : B.CreateFreeze(V);
}

/// Goes on in a new block if \p Lengths are among those of \p S.
static void requireLengths(IRBuilderBase &B, ArrayRef<Value *> Lengths,
                           const FastPath &S, BasicBlock *Otherwise,
                           KernelPool &Pool) {
  if (Lengths.empty())
    return;
  auto BitsOf = [](Value *V) { return V->getType()->getIntegerBitWidth(); };
  const Effect &E = S.What;
  FastPathEmitter Out(S, B, Pool, Lengths, Otherwise);
  auto IsFrom = [&](int64_t Least, Value *V) {
    return B.CreateICmpULE(B.CreateSub(V, B.getIntN(BitsOf(V), Least)),
                           B.getIntN(BitsOf(V), E.Lengths[0].Value - Least));
  };
  if (E.LeastUnequal) {
    for (Value *Each : Lengths)
      Out.require(IsFrom(E.leastLength(), Each));
    Value *X = Out.field(Lengths[0], 0, 16), *Y = Out.field(Lengths[1], 0, 16);
    if (E.LeastUnequal > E.leastLength())
      Out.require(B.CreateOr(
          B.CreateICmpEQ(X, Y),
          B.CreateICmpUGE(B.CreateBinaryIntrinsic(Intrinsic::umin, X, Y),
                          B.getInt16(E.LeastUnequal))));
    return;
  }
  if (S.Lengths.empty()) {
    Out.require(IsFrom(E.leastLength(), Lengths[0]));
  } else {
    BasicBlock *Next = BasicBlock::Create(B.getContext(), "karat.length",
                                          Otherwise->getParent(), Otherwise);
    SwitchInst *Switch = B.CreateSwitch(Lengths[0], Otherwise);
    for (uint64_t Value : S.Lengths)
      Switch->addCase(B.getIntN(BitsOf(Lengths[0]), Value), Next);
    B.SetInsertPoint(Next);
  }
  for (auto [Given, Is] : drop_begin(zip_equal(Lengths, E.Lengths)))
    Out.require(B.CreateICmpEQ(Given, Out.number(Is, BitsOf(Given))));
}

/// Moves the blocks from \p First up to \p Ends into a function.
static void outline(BasicBlock *First, ArrayRef<BasicBlock *> Ends) {
  SetVector<BasicBlock *> Blocks;
  Blocks.insert(First);
  for (size_t Next = 0; Next < Blocks.size(); ++Next)
    for (BasicBlock *To : successors(Blocks[Next]))
      if (!is_contained(Ends, To))
        Blocks.insert(To);
  CodeExtractor Extractor(Blocks.getArrayRef(), /*DT=*/nullptr,
                          /*AggregateArgs=*/false, /*BFI=*/nullptr,
                          /*BPI=*/nullptr, /*AC=*/nullptr,
                          /*AllowVarArgs=*/false, /*AllowAlloca=*/true,
                          /*AllocationBlock=*/nullptr, "karat");
  Function *Moved = Extractor.extractCodeRegion(
      CodeExtractorAnalysisCache(*First->getParent()));
  assert(Moved && "a fast path has one entry");
  // Attributes such as "signal" are for the function that had them.
  for (StringRef Kind : {"interrupt", "signal"})
    Moved->removeFnAttr(Kind);
  Moved->removeFnAttr(Attribute::AlwaysInline);
  Moved->addFnAttr(Attribute::NoInline);
}

void limbs::addFastPaths(const Region &R, MutableArrayRef<FastPath> Paths,
                         const DebugLoc &Location, const DominatorTree &DT,
                         KernelPool &Pool) {
  for (FastPath &S : Paths)
    hoistFor(S.What, R.Start, DT);
  BasicBlock *Head = R.Start->getParent();
  BasicBlock *Old = Head->splitBasicBlock(R.Start, "karat.old");
  BasicBlock *Tail = R.End->getParent()->splitBasicBlock(R.End, "karat.done");
  Head->getTerminator()->eraseFromParent();
  IRBuilder<> B(Head);
  B.SetCurrentDebugLocation(Location);
  auto NewBlock = [&](const Twine &Name) {
    return BasicBlock::Create(B.getContext(), Name, Old->getParent(), Old);
  };
  SmallVector<Value *, 2> Lengths;
  for (const Length &Each : R.Lengths)
    Lengths.push_back(read(B, Each));

  MapVector<Instruction *, SmallVector<std::pair<BasicBlock *, Value *>, 2>>
      Replacements;
  SmallVector<BasicBlock *, 1> Outlined;
  for (const FastPath &S : Paths) {
    BasicBlock *Other = &S == &Paths.back() ? Old : NewBlock("karat.other");
    requireLengths(B, Lengths, S, Other, Pool);
    SmallVector<Value *> Values;
    {
      FastPathEmitter Out(S, B, Pool, Lengths, Old);
      Out.emitTests();
      if (S.GrowsStack) {
        B.CreateBr(Outlined.emplace_back(NewBlock("fast")));
        B.SetInsertPoint(Outlined.back());
      }
      Values = Out.emitWork();
    }
    for (auto [LiveOut, New] : zip_equal(S.What.LiveOuts, Values))
      Replacements[LiveOut.Old].emplace_back(B.GetInsertBlock(), New);
    // A branch that is folded later keeps the old code valid until then.
    if (pred_empty(Old) && Other == Old)
      B.CreateCondBr(B.getTrue(), Tail, Old);
    else
      B.CreateBr(Tail);
    if (Other != Old)
      B.SetInsertPoint(Other);
  }

  for (auto &[Value, News] : Replacements) {
    SSAUpdater Updater;
    Updater.Initialize(Value->getType(), Value->getName());
    Updater.AddAvailableValue(Value->getParent(), Value);
    for (auto [Block, New] : News)
      Updater.AddAvailableValue(Block, New);
    for (Use &U : make_early_inc_range(Value->uses()))
      if (auto *User = cast<Instruction>(U.getUser());
          User->getParent() != Value->getParent() || isa<PHINode>(User))
        Updater.RewriteUse(U);
  }
  for (BasicBlock *First : Outlined)
    outline(First, {Old, Tail});
}

void limbs::tidy(Function &F) {
  removeUnreachableBlocks(F);
  for (BasicBlock &Block : make_early_inc_range(F))
    MergeBlockIntoPredecessor(&Block);
  SmallVector<WeakTrackingVH> Dead;
  for (Instruction &I : instructions(F))
    if (isInstructionTriviallyDead(&I))
      Dead.emplace_back(&I);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
}
