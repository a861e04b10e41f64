// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// clang ends a naked function with `unreachable`, so the optimizer would delete
// the C before it. This returns there instead. The back end then turns the
// return into running off the end; see CodeGen/NakedFunctions.cpp.

#include "CodeGen/Marks.h"
#include "CodeGen/Passes.h"
#include "Dialect/Dialect.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace karat;
using namespace llvm;

static void finish(Function &F) {
  F.addFnAttr(FallsThroughAttribute);
  F.removeFnAttr(Attribute::NoReturn);
  F.removeRetAttr(Attribute::NoUndef);
  Type *Result = F.getReturnType();
  for (UnreachableInst *End : instructionsOf<UnreachableInst>(F)) {
    const auto *Call = dyn_cast_or_null<CallInst>(End->getPrevNode());
    if (Call && Call->doesNotReturn())
      continue;
    IRBuilder<>(End).CreateRet(Result->isVoidTy() ? nullptr
                                                  : UndefValue::get(Result));
    End->eraseFromParent();
  }

  // There is no frame, so variables live in registers even at -O0.
  SmallVector<AllocaInst *> Variables = instructionsOf<AllocaInst>(F);
  erase_if(Variables, [](AllocaInst *V) { return !isAllocaPromotable(V); });
  DominatorTree DT(F);
  PromoteMemToReg(Variables, DT);
}

void karat::finishNakedFunctions(Module &M) {
  for (Function &F : M)
    if (F.hasFnAttribute(Attribute::Naked) && !F.isDeclaration())
      finish(F);
}
