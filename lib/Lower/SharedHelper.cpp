// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/SharedHelper.h"
#include "Lower/LinkTime.h"

#include "llvm/IR/Module.h"

using namespace llvm;

constexpr StringLiteral Prefix = "__karat_helper_";

bool karat::isSharedHelper(const Function &F) {
  return F.getName().starts_with(Prefix);
}

Value *karat::callSharedHelper(IRBuilderBase &B, StringRef Name, Type *Returned,
                               ArrayRef<Value *> Arguments,
                               function_ref<void(Function &)> Define) {
  Function &Caller = *B.GetInsertBlock()->getParent();
  Module &M = *Caller.getParent();
  const std::string Symbol = (Prefix + Name).str();
  if (Function *Existing = M.getFunction(Symbol))
    return B.CreateCall(Existing, Arguments);
  auto Types = to_vector(map_range(Arguments, std::mem_fn(&Value::getType)));
  Function *F = Function::Create(FunctionType::get(Returned, Types, false),
                                 GlobalValue::LinkOnceODRLinkage,
                                 Caller.getAddressSpace(), Symbol, &M);
  F->setVisibility(GlobalValue::HiddenVisibility);
  F->setComdat(M.getOrInsertComdat(Symbol));
  F->setDoesNotThrow();
  F->addFnAttr(Attribute::NoInline);
  for (StringRef Kind : {StringRef("target-cpu"), StringRef(DeferredAttribute)})
    if (Caller.hasFnAttribute(Kind))
      F->addFnAttr(Caller.getFnAttribute(Kind));
  Define(*F);
  return B.CreateCall(F, Arguments);
}
