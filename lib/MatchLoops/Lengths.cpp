// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Lengths.h"
#include "MatchLoops/Helpers.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

/// The parameters that decide those branches of \p Helper which no data does.
static SmallVector<Argument *> lengthsOf(Function &Helper) {
  SmallVector<Argument *> Lengths;
  for (BasicBlock &Block : Helper) {
    if (Block.getTerminator()->getNumSuccessors() < 2)
      continue;
    SmallSetVector<Value *, 16> Seen;
    Seen.insert(Block.getTerminator()->getOperand(0));
    for (size_t Next = 0; Next < Seen.size(); ++Next)
      if (auto *I = dyn_cast<Instruction>(Seen[Next]))
        Seen.insert_range(I->operand_values());
    if (none_of(Seen, IsaPred<LoadInst>))
      for (Value *V : make_filter_range(Seen, IsaPred<Argument>))
        Lengths.push_back(cast<Argument>(V));
  }
  return Lengths;
}

SmallVector<Value *, 2> limbs::findLengths(const Loop &L) {
  SmallSetVector<Value *, 32> Seen;
  for (const Loop *Inner : L.getLoopsInPreorder()) {
    SmallVector<BasicBlock *> Exiting;
    Inner->getExitingBlocks(Exiting);
    for (BasicBlock *Block : Exiting)
      if (isa<BranchInst, SwitchInst>(Block->getTerminator()))
        Seen.insert(Block->getTerminator()->getOperand(0));
  }
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && isSmallHelper(Call->getCalledFunction()))
        for (Argument *Arg : lengthsOf(*Call->getCalledFunction()))
          Seen.insert(Call->getArgOperand(Arg->getArgNo()));
  SmallVector<Value *, 2> Lengths;
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    Value *V = Seen[Next];
    auto *I = dyn_cast<Instruction>(V);
    bool Inside = I && L.contains(I);
    if (isa<Constant>(V) || (Inside && isa<LoadInst>(I)))
      continue;
    if (Inside ||
        isa_and_nonnull<BinaryOperator, ZExtInst, SExtInst, TruncInst, ICmpInst,
                        SelectInst, GetElementPtrInst, MinMaxIntrinsic,
                        SaturatingInst, FreezeInst>(I))
      Seen.insert_range(I->operand_values());
    else if (V->getType()->isIntegerTy())
      Lengths.push_back(V);
  }
  return Lengths;
}

/// Adds what \p Values can be; returns whether that is all.
static bool addPassed(ArrayRef<Value *> Values,
                      std::vector<LengthValues> &Found, unsigned Depth) {
  constexpr unsigned MaxDepth = 3;
  LengthValues Constants;
  Function *F = nullptr;
  for (Value *V : Values) {
    if (auto *Int = dyn_cast<ConstantInt>(V))
      Constants.push_back(Int->getLimitedValue());
    else if (auto *Arg = dyn_cast<Argument>(V))
      F = Arg->getParent();
    else
      return false;
  }
  if (!F) {
    if (!is_contained(Found, Constants))
      Found.push_back(Constants);
    return true;
  }
  if (Depth == MaxDepth)
    return false;
  bool Complete = F->hasLocalLinkage();
  for (Use &U : F->uses()) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    if (!Call || !Call->isCallee(&U) || Call->getCalledFunction() != F) {
      Complete = false;
      continue;
    }
    SmallVector<Value *, 2> Passed(Values);
    for (Value *&V : Passed)
      if (auto *Arg = dyn_cast<Argument>(V))
        V = Call->getArgOperand(Arg->getArgNo());
    Complete &= addPassed(Passed, Found, Depth + 1);
  }
  return Complete;
}

PassedLengths limbs::findPassedLengths(ArrayRef<Value *> Lengths) {
  PassedLengths Passed;
  Passed.Complete = addPassed(Lengths, Passed.Constants, 0);
  sort(Passed.Constants);
  return Passed;
}
