// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/SharedHelper.h"
#include "Lower/LinkTime.h"

using namespace llvm;

constexpr StringLiteral Prefix = "__karat_helper_";

bool karat::isSharedHelper(const Function &F) {
  return F.getName().starts_with(Prefix);
}

Value *karat::callSharedHelper(IRBuilderBase &B, StringRef Name, Type *Returned,
                               ArrayRef<Value *> Arguments, HelperBody Define) {
  const Function &Caller = *B.GetInsertBlock()->getParent();
  return callHelper(B, Prefix + Name, Returned, Arguments,
                    [&](IRBuilderBase &Body, Function &F) {
                      F.setVisibility(GlobalValue::HiddenVisibility);
                      F.addFnAttr(Attribute::NoInline);
                      if (Caller.hasFnAttribute(DeferredAttribute))
                        F.addFnAttr(DeferredAttribute);
                      Define(Body, F);
                    });
}
