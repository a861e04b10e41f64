// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end reads a struct or a vector through `va_arg` as if it were one
// scalar. A va_list is a plain pointer to arguments with no padding between
// them, so this loads the value and advances the pointer in the IR.

#include "CodeGen/Passes.h"

#include "llvm/IR/IRBuilder.h"

using namespace karat;
using namespace llvm;

void karat::expandVariadicStructs(Module &M, const BackEnd &) {
  for (VAArgInst *Read : instructionsOf<VAArgInst>(M)) {
    Type *T = Read->getType();
    if (!T->isAggregateType() && !T->isVectorTy())
      continue;
    IRBuilder<> B(Read);
    Value *List = Read->getPointerOperand();
    Value *At = B.CreateAlignedLoad(B.getPtrTy(), List, Align(1));
    B.CreateAlignedStore(B.CreateConstGEP1_32(T, At, 1), List, Align(1));
    replace(*Read, B.CreateAlignedLoad(T, At, Align(1)));
  }
}
