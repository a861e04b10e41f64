// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Lengths.h"
#include "MatchLoops/Helpers.h"

#include "MatchLoops/LengthTables.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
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

/// Whether the value of \p V follows from its operands.
static bool isFormula(const Value *V) {
  return isa<BinaryOperator, ZExtInst, SExtInst, TruncInst, ICmpInst,
             SelectInst, GetElementPtrInst, MinMaxIntrinsic, SaturatingInst,
             FreezeInst>(V);
}

/// The value that \p V is made from by casts and by arithmetic with constants.
static Value *rootOf(Value *V) {
  while (isa<CastInst>(V) ||
         (isa<BinaryOperator>(V) &&
          isa<ConstantInt>(cast<Instruction>(V)->getOperand(1))))
    V = cast<Instruction>(V)->getOperand(0);
  return V;
}

/// What \p V is when its root is \p Root.
static Constant *foldFromRoot(Value *V, Constant *Root) {
  if (V == rootOf(V))
    return Root;
  auto *I = cast<Instruction>(V);
  SmallVector<Constant *, 2> Operands{foldFromRoot(I->getOperand(0), Root)};
  if (isa<BinaryOperator>(I))
    Operands.push_back(cast<Constant>(I->getOperand(1)));
  return Operands[0] ? ConstantFoldInstOperands(I, Operands, I->getDataLayout())
                     : nullptr;
}

/// Whether \p V turns a count of bits or bytes into one of limbs.
static bool isQuotient(Value *V) {
  const auto *I = dyn_cast<BinaryOperator>(V);
  return I && isa<Argument, LoadInst, CallInst>(rootOf(V)) &&
         is_contained({Instruction::LShr, Instruction::AShr, Instruction::UDiv,
                       Instruction::SDiv},
                      I->getOpcode());
}

/// The values that decide how often the loops of \p L run.
static SmallSetVector<Value *, 32> findConditions(const Loop &L) {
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
  return Seen;
}

static SmallVector<Length, 2> findLengths(const Loop &L, bool TakesQuotients) {
  SmallSetVector<Value *, 32> Seen = findConditions(L);
  SmallVector<Length, 2> Lengths;
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    Value *V = Seen[Next];
    auto *I = dyn_cast<Instruction>(V);
    const bool Inside = I && L.contains(I);
    if (auto *Load = dyn_cast<LoadInst>(V); Load && Inside) {
      const Address At = placeOf(*Load);
      if (Load->isSimple() && V->getType()->isIntegerTy() &&
          !Load->getPointerAddressSpace() && L.isLoopInvariant(At.Base) &&
          none_of(Lengths, [&](const Length &Old) { return Old.At == At; }))
        Lengths.push_back({V, At});
    } else if (Inside || (isFormula(V) && !(TakesQuotients && isQuotient(V)))) {
      Seen.insert_range(I->operand_values());
    } else if (!isa<Constant>(V) && V->getType()->isIntegerTy()) {
      Lengths.push_back({V, {}});
    }
  }
  // Where an exit depends on a product, what is loaded for it is data.
  if (any_of(Seen, [&](Value *V) {
        auto *I = dyn_cast<Instruction>(V);
        return I && L.contains(I) && I->getOpcode() == Instruction::Mul;
      }))
    erase_if(Lengths, [](const Length &Each) { return Each.At.Base; });
  return Lengths;
}

SmallVector<Length, 2> limbs::findLengths(const Loop &L) {
  SmallVector<Length, 2> Lengths = ::findLengths(L, /*TakesQuotients=*/true);
  // All lengths are given the same value, which a number and its half lack.
  SmallPtrSet<Value *, 4> Roots;
  for (const Length &Each : Lengths)
    if (!Roots.insert(rootOf(Each.Is)).second)
      return ::findLengths(L, /*TakesQuotients=*/false);
  return Lengths;
}

static bool followsFrom(const Value *V, ArrayRef<Length> Lengths,
                        unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6;
  return isa<Constant>(V) ||
         any_of(Lengths, [&](const Length &Each) { return Each.Is == V; }) ||
         (Depth < MaxDepth && isFormula(V) &&
          all_of(
              cast<User>(V)->operands(),
              [&](const Value *Operand) {
                return followsFrom(Operand, Lengths, Depth + 1);
              }));
}

Value *limbs::findSwitch(const Loop &L, ArrayRef<Length> Lengths) {
  SmallSetVector<Value *, 2> Found;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      for (Value *V : I.operand_values())
        if (V->getType()->isIntegerTy(1) && L.isLoopInvariant(V) &&
            !followsFrom(V, Lengths))
          Found.insert(V);
  return Found.size() == 1 ? Found[0] : nullptr;
}

using Constants = SmallVector<Constant *, 2>;

/// Adds what \p Values can be; returns whether that is all.
static bool addPassed(ArrayRef<Value *> Values, std::vector<Constants> &Found,
                      unsigned Depth) {
  constexpr unsigned MaxDepth = 3;
  if (Value *const *Load = find_if(Values, IsaPred<LoadInst>);
      Load != Values.end()) {
    for (Value *Entry : findTableEntries(*cast<LoadInst>(*Load))) {
      SmallVector<Value *, 2> Loaded(Values);
      replace(Loaded, *Load, Entry);
      addPassed(Loaded, Found, Depth);
    }
    return false;
  }
  Constants Known;
  Function *F = nullptr;
  for (Value *V : Values) {
    if (auto *Int = dyn_cast<ConstantInt>(V))
      Known.push_back(Int);
    else if (auto *Arg = dyn_cast<Argument>(V))
      F = Arg->getParent();
    else
      return false;
  }
  if (!F) {
    Found.push_back(Known);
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

PassedLengths limbs::findPassedLengths(ArrayRef<Length> Lengths) {
  SmallVector<Value *, 2> Roots;
  for (const Length &Each : Lengths)
    Roots.push_back(rootOf(Each.Is));
  std::vector<Constants> Found;
  PassedLengths Passed;
  Passed.Complete = addPassed(Roots, Found, 0);
  for (const Constants &Known : Found) {
    LengthValues Values;
    for (auto [Each, Root] : zip_equal(Lengths, Known))
      if (auto *Int =
              dyn_cast_or_null<ConstantInt>(foldFromRoot(Each.Is, Root)))
        Values.push_back(Int->getLimitedValue());
    if (Values.size() == Lengths.size())
      Passed.Constants.push_back(Values);
    else
      Passed.Complete = false;
  }
  sort(Passed.Constants);
  Passed.Constants.erase(unique(Passed.Constants), Passed.Constants.end());
  return Passed;
}
