// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// AVR has no conditional move, so the back end takes a branch for each 16 bits
// of each selection, after computing both its sides. This gives the selections
// on one condition a single branch, and moves into each arm the work that only
// that arm needs.
//
//     %s = select i1 %c, i32 0, i32 %b          br i1 %c, label %join, label
//     %arm %r = sub i32 %a, %s           becomes     arm:  %d = sub i32 %a, %b
//                                               join: %r = phi [%a], [%d]

#include "CodeGen/Passes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace karat;
using namespace PatternMatch;

/// How far apart the instructions of one branch may stand.
constexpr unsigned MaxDistance = 32;

/// The back end compares wide numbers three times for these.
static void expandExtreme(IntrinsicInst &I) {
  if (!I.getType()->isIntegerTy() || I.getType()->getIntegerBitWidth() <= 16 ||
      I.getType()->getIntegerBitWidth() > 64)
    return;
  IRBuilder<> B(&I);
  Value *X = I.getOperand(0), *Zero = Constant::getNullValue(I.getType());
  if (auto *Extreme = dyn_cast<MinMaxIntrinsic>(&I))
    replace(I, B.CreateSelect(
                   B.CreateICmp(Extreme->getPredicate(), X, I.getOperand(1)), X,
                   I.getOperand(1)));
  else if (I.getIntrinsicID() == Intrinsic::abs)
    replace(I, B.CreateSelect(B.CreateIsNeg(X), B.CreateNeg(X), X));
  else if (I.getIntrinsicID() == Intrinsic::usub_sat)
    replace(I, B.CreateSelect(B.CreateICmpULT(X, I.getOperand(1)), Zero,
                              B.CreateSub(X, I.getOperand(1))));
}

/// An operation that does nothing on one side of a selection goes inside it.
static void absorbUser(SelectInst &S) {
  auto *Op = S.hasOneUse() ? dyn_cast<BinaryOperator>(S.user_back()) : nullptr;
  if (!Op || Op->getParent() != S.getParent() ||
      !isSafeToSpeculativelyExecute(Op))
    return;
  const unsigned Side = Op->getOperand(1) == &S;
  Constant *Neutral =
      ConstantExpr::getBinOpIdentity(Op->getOpcode(), Op->getType(), Side);
  for (unsigned Arm : {1, 2}) {
    if (S.getOperand(Arm) != Neutral)
      continue;
    Op->replaceAllUsesWith(&S);
    Op->setOperand(Side, S.getOperand(3 - Arm));
    S.setOperand(Arm, Op->getOperand(1 - Side));
    S.setOperand(3 - Arm, Op);
    return S.moveAfter(Op);
  }
}

static bool isCandidate(const Instruction &I) {
  return isa<SelectInst>(I) && !I.getType()->isIntegerTy(1) &&
         !I.getType()->isVectorTy();
}

static bool canMove(const Instruction &I) {
  return !I.mayHaveSideEffects() && !I.mayReadFromMemory() &&
         !isa<PHINode, AllocaInst>(I);
}

/// Moves up to \p First all that \p V needs, but for the selections of \p
/// Group.
static bool hoist(Value *V, ArrayRef<SelectInst *> Group, bool Really,
                  unsigned &Budget) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I->getParent() != Group[0]->getParent() || I->comesBefore(Group[0]))
    return true;
  if (!Budget || is_contained(Group, I) || !canMove(*I) ||
      !isSafeToSpeculativelyExecute(I))
    return false;
  --Budget;
  if (!all_of(I->operands(),
              [&](Value *Each) { return hoist(Each, Group, Really, Budget); }))
    return false;
  if (Really)
    I->moveBefore(Group[0]->getIterator());
  return true;
}

static SmallVector<SelectInst *> gather(SelectInst &First) {
  SmallVector<SelectInst *> Group{&First}, Later;
  Instruction *Next = &First;
  for (unsigned Seen = 0; Seen < MaxDistance && (Next = Next->getNextNode());
       ++Seen)
    if (isCandidate(*Next) && Next->getOperand(0) == First.getCondition())
      Later.push_back(cast<SelectInst>(Next));
  for (SelectInst *S : Later) {
    auto Hoist = [&](bool Really) {
      unsigned Budget = MaxDistance;
      return all_of(S->operands(), [&](Value *V) {
        return is_contained(Group, V) || hoist(V, Group, Really, Budget);
      });
    };
    if (!Hoist(false) || !Hoist(true))
      continue;
    for (unsigned Arm : {1, 2})
      if (is_contained(Group, S->getOperand(Arm)))
        S->setOperand(Arm,
                      cast<SelectInst>(S->getOperand(Arm))->getOperand(Arm));
    Group.push_back(S);
  }
  return Group;
}

/// The instructions before \p Group that only its operands \p Arm need, from
/// the last.
static SmallVector<Instruction *> ownWork(ArrayRef<SelectInst *> Group,
                                          unsigned Arm) {
  SmallVector<Instruction *> Work;
  bool PassedWrite = false;
  Instruction *I = Group[0];
  for (unsigned Seen = 0; Seen < 2 * MaxDistance && (I = I->getPrevNode());
       ++Seen) {
    PassedWrite |= I->mayWriteToMemory();
    if ((canMove(*I) || (isa<LoadInst>(I) && !PassedWrite)) &&
        !I->use_empty() && all_of(I->uses(), [&](Use &U) {
          return is_contained(Work, U.getUser()) ||
                 (U.getOperandNo() == Arm && is_contained(Group, U.getUser()));
        }))
      Work.push_back(I);
  }
  return Work;
}

/// Returns whether the block was split.
static bool formBranch(SelectInst &First) {
  SmallVector<SelectInst *> Group = gather(First);
  SmallVector<Instruction *> Work[] = {ownWork(Group, 1), ownWork(Group, 2)};
  if (Group.size() == 1 && Work[0].empty() && Work[1].empty() &&
      First.getDataLayout().getTypeSizeInBits(First.getType()) <= 16)
    return false;
  BasicBlock *Head = First.getParent(), *Arms[2] = {};
  // The copies for a side with no work need a place too.
  bool Needed[] = {!Work[0].empty(), !Work[1].empty() || Work[0].empty()};
  SplitBlockAndInsertIfThenElse(First.getCondition(), First.getIterator(),
                                Needed[0] ? &Arms[0] : nullptr,
                                Needed[1] ? &Arms[1] : nullptr);
  for (auto [Block, Own] : zip_equal(Arms, Work))
    for (Instruction *I : Own)
      I->moveBefore(Block->begin());
  for (SelectInst *S : Group) {
    auto *Joined =
        PHINode::Create(S->getType(), 2, "", S->getParent()->begin());
    for (auto [Index, Block] : enumerate(Arms))
      Joined->addIncoming(S->getOperand(1 + Index), Block ? Block : Head);
    replace(*S, Joined);
  }
  return true;
}

/// The flags do not last from one block to another, so each compares anew.
static void repeatComparisons(Function &F) {
  for (ICmpInst *Compare : instructionsOf<ICmpInst>(F)) {
    for (Use &U : make_early_inc_range(Compare->uses())) {
      auto *User = cast<Instruction>(U.getUser());
      if (!isa<BranchInst, SelectInst>(User) ||
          User->getParent() == Compare->getParent())
        continue;
      U = Compare->clone();
      cast<Instruction>(U)->insertBefore(User->getIterator());
    }
    if (Compare->use_empty())
      Compare->eraseFromParent();
  }
}

// A branch on poison would be undefined, but no pass that follows draws
// conclusions from that.
void karat::formBranches(Function &F, const BackEnd &AVR) {
  if (!mayOptimize(F, AVR, "form-branches"))
    return;
  for (IntrinsicInst *I : instructionsOf<IntrinsicInst>(F))
    expandExtreme(*I);
  for (SelectInst *S : instructionsOf<SelectInst>(F))
    if (isCandidate(*S))
      absorbUser(*S);
  for (BasicBlock &Block : F)
    for (Instruction &I : Block)
      if (isCandidate(I) && formBranch(cast<SelectInst>(I)))
        break;
  repeatComparisons(F);
}
