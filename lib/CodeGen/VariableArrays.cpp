// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The stack pointer points at the first free byte, below the top of the stack.
// The back end starts a variable-length array there, where the next push or
// interrupt overwrites it. The room that it made begins one byte higher.

#include "CodeGen/Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace karat;
using namespace llvm;

void karat::repairVariableArrays(Function &F, const BackEnd &) {
  for (AllocaInst *Array : instructionsOf<AllocaInst>(F)) {
    if (Array->isStaticAlloca())
      continue;
    IRBuilder<> B(Array->getNextNode());
    Value *Start = B.CreatePtrAdd(Array, B.getInt16(1));
    Array->replaceUsesWithIf(Start, [&](Use &U) {
      return U.getUser() != Start && !isa<LifetimeIntrinsic>(U.getUser());
    });
  }
}
