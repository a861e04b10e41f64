// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// clang passes an `int` where intrinsics such as that of __builtin_prefetch
// take 32 bits. The IR is then invalid, and the linker cannot read it under
// -flto.

#include "CodeGen/Passes.h"
#include "Dialect/Dialect.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace karat;
using namespace llvm;

void karat::widenIntrinsicArguments(Module &M) {
  for (IntrinsicInst *Call : instructionsOf<IntrinsicInst>(M))
    for (auto [Argument, Wanted] :
         zip(Call->args(), Call->getFunctionType()->params()))
      if (Wanted->isIntegerTy() && Argument->getType()->isIntegerTy())
        Argument.set(IRBuilder<>(Call).CreateSExtOrTrunc(Argument, Wanted));
}
