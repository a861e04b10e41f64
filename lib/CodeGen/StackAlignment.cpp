// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The stack has no alignment, and the back end never gives it any. Yet it takes
// an aligned object's low address bits for zero, and adds offsets with `or`.
//
// This aligns the local variables whose addresses the program can see, inside a
// larger object, and tells the back end that nothing else is aligned.

#include "CodeGen/Passes.h"

#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace karat;
using namespace llvm;

/// clang aligns these types for no reason that a program could depend on.
static bool isAlignedByHabit(Type *T, Align Given, const DataLayout &DL) {
  while (T->isArrayTy())
    T = T->getArrayElementType();
  return (T->isVectorTy() || T->isIntegerTy(128)) &&
         Given.value() <= DL.getTypeAllocSize(T);
}

static void realign(AllocaInst &Old) {
  uint64_t Slack = Old.getAlign().value() - 1;
  IRBuilder<> B(&Old);
  Value *Count = B.CreateZExtOrTrunc(Old.getArraySize(), B.getInt16Ty());
  Value *Bytes = B.CreateMul(
      Count,
      B.getInt16(Old.getDataLayout().getTypeAllocSize(Old.getAllocatedType())));
  AllocaInst *New =
      B.CreateAlloca(B.getInt8Ty(), B.CreateAdd(Bytes, B.getInt16(Slack)));
  Value *Skipped =
      B.CreateAnd(B.CreateNeg(B.CreatePtrToInt(New, B.getInt16Ty())), Slack);
  Old.replaceUsesWithIf(
      New, [](Use &U) { return isa<LifetimeIntrinsic>(U.getUser()); });
  replace(Old, B.CreatePtrAdd(New, Skipped));
}

/// Takes the promises of alignment off a function or a call.
template <class T> static void forgetAlignment(T &Holder) {
  Holder.removeRetAttr(Attribute::Alignment);
  for (unsigned Index = 0; Index < Holder.arg_size(); ++Index)
    if (Holder.getParamAlign(Index).valueOrOne() > 1)
      Holder.removeParamAttr(Index, Attribute::Alignment);
}

void karat::alignStackObjects(Module &M, const BackEnd &) {
  for (Function &F : M) {
    forgetAlignment(F);
    if (!F.isDeclaration())
      F.addFnAttr("no-realign-stack");
  }
  for (CallBase *Call : instructionsOf<CallBase>(M))
    forgetAlignment(*Call);
  for (AllocaInst *Object : instructionsOf<AllocaInst>(M)) {
    if (Object->getAlign() == 1)
      continue;
    if (!isAlignedByHabit(Object->getAllocatedType(), Object->getAlign(),
                          M.getDataLayout()) &&
        PointerMayBeCaptured(Object, /*ReturnCaptures=*/true))
      realign(*Object);
    else
      Object->setAlignment(Align(1));
  }
}
