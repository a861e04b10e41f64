// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end writes the address of a label in bytes, and jumps to it as an
// address in words. This numbers the labels whose address is taken, and makes a
// computed `goto` a switch on that number.

#include "CodeGen/Passes.h"

#include "llvm/IR/IRBuilder.h"

using namespace karat;
using namespace llvm;

using LabelNumbers = DenseMap<BasicBlock *, ConstantInt *>;

/// From 1, so that no label is a null pointer.
static LabelNumbers numberLabels(Function &F) {
  LabelNumbers Numbers;
  for (BasicBlock &Block : F)
    if (BlockAddress *Address = BlockAddress::lookup(&Block)) {
      ConstantInt *Number = ConstantInt::get(Type::getInt16Ty(F.getContext()),
                                             Numbers.size() + 1);
      Numbers[&Block] = Number;
      // Assembly that is given a label needs the real address.
      Address->replaceUsesWithIf(
          ConstantExpr::getIntToPtr(Number, Address->getType()), [](Use &U) {
            const auto *Call = dyn_cast<CallBase>(U.getUser());
            return !Call || !Call->isInlineAsm();
          });
      if (Address->use_empty())
        Address->destroyConstant();
    }
  return Numbers;
}

static void expand(IndirectBrInst &Jump, const LabelNumbers &Numbers) {
  Function &F = *Jump.getFunction();
  BasicBlock *Nowhere = BasicBlock::Create(F.getContext(), "", &F);
  IRBuilder<>(Nowhere).CreateUnreachable();
  IRBuilder<> B(&Jump);
  SwitchInst *Switch = B.CreateSwitch(
      B.CreatePtrToInt(Jump.getAddress(), B.getInt16Ty()), Nowhere);
  SmallPtrSet<BasicBlock *, 8> Seen;
  for (BasicBlock *To : Jump.successors())
    if (Numbers.contains(To) && Seen.insert(To).second)
      Switch->addCase(Numbers.lookup(To), To);
    else
      To->removePredecessor(Jump.getParent(), /*KeepOneInputPHIs=*/true);
  Jump.eraseFromParent();
}

void karat::expandComputedGotos(Module &M, const BackEnd &) {
  for (Function &F : M) {
    LabelNumbers Numbers = numberLabels(F);
    for (IndirectBrInst *Jump : instructionsOf<IndirectBrInst>(F))
      expand(*Jump, Numbers);
  }
}
