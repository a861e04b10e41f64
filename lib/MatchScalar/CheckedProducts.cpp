// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A multiplication that reports overflow becomes a whole product:
//
//     %r = call {i16, i1} @llvm.umul.with.overflow(i16 %a, i16 %b)
//
// is the low half of `mul i32 (zext %a), (zext %b)`, and a test of the high
// one.

#include "CodeGen/Quirks.h"
#include "MatchScalar/Prepare.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace karat;

static void expandChecked(WithOverflowInst &I) {
  IRBuilder<> B(&I);
  Type *Narrow = I.getLHS()->getType();
  unsigned Bits = Narrow->getIntegerBitWidth();
  Type *Wide = B.getIntNTy(2 * Bits);
  Value *Full = B.CreateMul(B.CreateIntCast(I.getLHS(), Wide, I.isSigned()),
                            B.CreateIntCast(I.getRHS(), Wide, I.isSigned()),
                            I.getName() + ".whole");
  Value *Low = B.CreateTrunc(Full, Narrow);
  Value *High = B.CreateTrunc(B.CreateLShr(Full, Bits), Narrow);
  if (I.isSigned())
    High = addSignBit(B, High, Low);
  Value *Fields[] = {Low, B.CreateIsNotNull(High)};
  for (User *U : make_early_inc_range(I.users()))
    if (auto *Extract = dyn_cast<ExtractValueInst>(U)) {
      Extract->replaceAllUsesWith(Fields[Extract->getIndices()[0]]);
      Extract->eraseFromParent();
    }
  if (!I.use_empty()) {
    Value *Pair =
        B.CreateInsertValue(PoisonValue::get(I.getType()), Fields[0], 0);
    I.replaceAllUsesWith(B.CreateInsertValue(Pair, Fields[1], 1));
  }
  I.eraseFromParent();
}

void karat::expandCheckedProducts(Function &F, FunctionAnalysisManager &,
                                  Permission May) {
  SmallVector<WithOverflowInst *> Checked;
  for (Instruction &I : instructions(F))
    if (auto *Op = dyn_cast<WithOverflowInst>(&I);
        Op && Op->getBinaryOp() == Instruction::Mul &&
        isExpandable(Op->getLHS()->getType()) && May(I))
      Checked.push_back(Op);
  for (WithOverflowInst *I : Checked)
    expandChecked(*I);
}
