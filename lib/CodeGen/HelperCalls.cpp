// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CodeGen/HelperCalls.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

CallInst *karat::callHelper(IRBuilderBase &B, const Twine &Symbol, Type *Result,
                            ArrayRef<Value *> Arguments, HelperBody Define) {
  Function &Caller = *B.GetInsertBlock()->getParent();
  Module &M = *Caller.getParent();
  Function *Helper = M.getFunction(Symbol.str());
  if (!Helper) {
    auto Types = map_to_vector(Arguments, std::mem_fn(&Value::getType));
    Helper = Function::Create(FunctionType::get(Result, Types, false),
                              GlobalValue::LinkOnceODRLinkage, Symbol, M);
    Helper->setComdat(M.getOrInsertComdat(Helper->getName()));
    Helper->setDoesNotThrow();
    if (Caller.hasFnAttribute("target-cpu"))
      Helper->addFnAttr(Caller.getFnAttribute("target-cpu"));
    IRBuilder<> Body(BasicBlock::Create(M.getContext(), "", Helper));
    Define(Body, *Helper);
  }
  return B.CreateCall(Helper, Arguments);
}
