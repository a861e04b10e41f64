// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Lengths.h"
#include "MatchLoops/EndPointers.h"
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

static SmallVector<Length, 2>
findLengths(const Loop &L, ScalarEvolution &Evolution, bool TakesQuotients) {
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
    } else if (!isa<Constant, PtrToIntInst, PtrToAddrInst>(V) &&
               V->getType()->isIntegerTy()) {
      Lengths.push_back({V, {}});
    }
  }
  // Where an exit depends on a product, what is loaded for it is data.
  if (any_of(Seen, [&](Value *V) {
        auto *I = dyn_cast<Instruction>(V);
        return I && L.contains(I) && I->getOpcode() == Instruction::Mul;
      }))
    erase_if(Lengths, [](const Length &Each) { return Each.At.Base; });
  append_range(Lengths, findEndPointers(L, Seen.getArrayRef(), Evolution));
  return Lengths;
}

SmallVector<Length, 2> limbs::findLengths(const Loop &L,
                                          ScalarEvolution &Evolution) {
  SmallVector<Length, 2> Lengths =
      ::findLengths(L, Evolution, /*TakesQuotients=*/true);
  // All lengths are given the same value, which a number and its half lack.
  SmallPtrSet<Value *, 4> Roots;
  for (const Length &Each : Lengths)
    if (!Roots.insert(rootOf(Each.Is)).second)
      return ::findLengths(L, Evolution, /*TakesQuotients=*/false);
  return Lengths;
}

static bool followsFrom(const Value *V, ArrayRef<Length> Lengths,
                        unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6;
  return isa<Constant>(V) ||
         any_of(Lengths,
                [&](const Length &Each) {
                  return Each.Is == V || Each.From == V;
                }) ||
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

/// Adds what \p Roots can be; returns whether that is all.
static bool addPassed(SmallVector<Length, 2> Roots,
                      std::vector<Constants> &Found, const DataLayout &Layout,
                      unsigned Depth) {
  constexpr unsigned MaxDepth = 3;
  for (Length &Each : Roots)
    if (Constant *Steps = Each.From ? constantSteps(Each, Layout) : nullptr)
      Each = {Steps, {}};
  for (const Length &Each : Roots)
    if (auto *Load = dyn_cast<LoadInst>(Each.Is); Load && !Each.From) {
      for (Value *Entry : findTableEntries(*Load)) {
        SmallVector<Length, 2> Loaded(Roots);
        for (Length &Other : Loaded)
          if (Other.Is == Load)
            Other.Is = Entry;
        addPassed(Loaded, Found, Layout, Depth);
      }
      return false;
    }
  Constants Known;
  Function *F = nullptr;
  for (const Length &Each : Roots) {
    if (auto *Int = dyn_cast<ConstantInt>(Each.Is))
      Known.push_back(Int);
    else if (auto *Arg = dyn_cast<Argument>(Each.Is))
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
    SmallVector<Length, 2> Passed(Roots);
    for (Length &Each : Passed)
      for (Value **V : {&Each.Is, &Each.From})
        if (auto *Arg = dyn_cast_or_null<Argument>(*V);
            Arg && Arg->getParent() == F)
          *V = Call->getArgOperand(Arg->getArgNo());
    Complete &= addPassed(Passed, Found, Layout, Depth + 1);
  }
  return Complete;
}

PassedLengths limbs::findPassedLengths(ArrayRef<Length> Lengths,
                                       const DataLayout &Layout) {
  SmallVector<Length, 2> Roots(Lengths);
  for (Length &Each : Roots)
    if (!Each.From)
      Each.Is = rootOf(Each.Is);
  std::vector<Constants> Found;
  PassedLengths Passed;
  Passed.Complete = addPassed(Roots, Found, Layout, 0);
  for (const Constants &Known : Found) {
    LengthValues Values;
    for (auto [Each, Root] : zip_equal(Lengths, Known))
      if (auto *Int = dyn_cast_or_null<ConstantInt>(
              Each.From ? Root : foldFromRoot(Each.Is, Root)))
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
