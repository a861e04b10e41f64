// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/HeaderCalls.h"
#include "Lower/HeaderFunction.h"
#include "Lower/Remarks.h"
#include "Operations/Product.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace karat;
using namespace llvm;

std::optional<unsigned> karat::constantLength(const CallBase &Call) {
  auto *N = dyn_cast<ConstantInt>(Call.getArgOperand(Call.arg_size() - 1));
  if (N && N->getValue().ule(MaxOperandBits / 8))
    return N->getZExtValue();
  return std::nullopt;
}

template <ProductOp::Kind What>
static std::optional<Arrangement> arrangeProduct(CallBase &Call,
                                                 KernelPool &Pool) {
  ProductOp P{What, constantLength(Call), Core()};
  if (P.Length == 0U)
    return std::nullopt;
  SmallVector<Value *, 6> Arguments(drop_end(Call.args(), P.Length ? 1 : 0));
  // A squaring kernel is faster, but is one more kernel.
  const Function &Caller = *Call.getFunction();
  if (!P.isSquare() && Arguments[1] == Arguments[2] &&
      Pool.aimOf(Caller) == Goal::Speed) {
    if (!P.isLowHalf()) {
      P.What = ProductOp::Kind::Square;
      Arguments.erase(&Arguments[2]);
    } else if (P.Length && Pool.mayUnroll(P.contract(), Caller)) {
      Arguments.pop_back();
      return Arrangement{Contract::square(*P.Length, *P.Length), Arguments};
    }
  }
  return Arrangement{P.contract(), Arguments};
}

static SmallVector<HeaderFunction, 24> headerFunctions() {
  SmallVector<HeaderFunction, 24> All = {
      {"karat_mul", "vwrri", arrangeProduct<ProductOp::Kind::Product>},
      {"karat_sqr", "vwri", arrangeProduct<ProductOp::Kind::Square>},
      {"karat_mullo", "vwrri", arrangeProduct<ProductOp::Kind::LowHalf>}};
  append_range(All, linearFunctions());
  append_range(All, montgomeryFunctions());
  return All;
}

static Function *findFallback(Module &M, const HeaderFunction &H) {
  Function *F = M.getFunction(H.fallbackName());
  if (!F || F->isVarArg())
    return nullptr;
  auto Matches = [&](Type *T, char Letter) {
    return Letter == 'v'   ? T->isVoidTy()
           : Letter == 'i' ? T->isIntegerTy()
                           : T == PointerType::getUnqual(M.getContext());
  };
  return all_of_zip(F->getFunctionType()->subtypes(), H.Signature, Matches)
             ? F
             : nullptr;
}

static SmallVector<CallBase *> callsOf(Function *F) {
  SmallVector<CallBase *> Calls;
  if (F)
    for (Use &U : F->uses())
      if (auto *Call = dyn_cast<CallBase>(U.getUser());
          Call && Call->isCallee(&U) && Call->getCalledFunction() == F)
        Calls.push_back(Call);
  std::reverse(Calls.begin(), Calls.end());
  return Calls;
}

static Function *declareOpaque(Function &Fallback, const HeaderFunction &H) {
  Function *F = Function::Create(
      Fallback.getFunctionType(), GlobalValue::ExternalLinkage,
      Fallback.getAddressSpace(), H.protectedName(), Fallback.getParent());
  F->setOnlyAccessesArgMemory();
  // Merging two calls would turn their constant lengths into a variable.
  for (auto Kind :
       {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoFree,
        Attribute::NoCallback, Attribute::NoMerge})
    F->addFnAttr(Kind);
  for (auto [I, Letter] : enumerate(H.Signature.drop_front())) {
    if (Letter != 'i')
      F->addParamAttr(I, Attribute::getWithCaptureInfo(F->getContext(),
                                                       CaptureInfo::none()));
    if (Letter == 'r')
      F->addParamAttr(I, Attribute::ReadOnly);
  }
  return F;
}

bool karat::protectHeaderCalls(Module &M) {
  bool Changed = false;
  for (const HeaderFunction &H : headerFunctions()) {
    Function *Fallback = findFallback(M, H);
    SmallVector<CallBase *> Calls = callsOf(Fallback);
    if (Calls.empty() || M.getFunction(H.protectedName()))
      continue;
    Function *Opaque = declareOpaque(*Fallback, H);
    for (CallBase *Call : Calls)
      Call->setCalledFunction(Opaque);
    appendToCompilerUsed(M, {Fallback});
    Changed = true;
  }
  return Changed;
}

static bool isFallback(const Function &F) {
  return any_of(headerFunctions(), [&](const HeaderFunction &H) {
    return F.getName() == H.fallbackName();
  });
}

/// Whether only fallbacks call \p F, through at most \p Depth functions.
static bool servesFallbacks(const Function &F, unsigned Depth) {
  return isFallback(F) ||
         (Depth && F.hasLocalLinkage() && !F.use_empty() &&
          all_of(F.users(), [&](const User *U) {
            const auto *Call = dyn_cast<CallBase>(U);
            return Call && servesFallbacks(*Call->getFunction(), Depth - 1);
          }));
}

bool karat::isHeaderFallback(const Function &F) {
  return servesFallbacks(F, 4);
}

void karat::requestHeaderKernels(Module &M, KernelPool &Pool) {
  for (const HeaderFunction &H : headerFunctions())
    if (Function *Fallback = findFallback(M, H))
      for (Function *Callee : {Fallback, M.getFunction(H.protectedName())})
        for (CallBase *Call : callsOf(Callee))
          if (std::optional<Arrangement> A = H.Arrange(*Call, Pool))
            Pool.request(A->Spec, *Call->getFunction());
}

static Error lowerCall(CallBase &Call, const HeaderFunction &H,
                       KernelPool &Pool) {
  Function &Caller = *Call.getFunction();
  if (Error E = Pool.deviceOf(Caller).takeError())
    return E;
  if (std::optional<Arrangement> A = H.Arrange(Call, Pool)) {
    Expected<const ProvedKernel &> K = Pool.get(A->Spec, Caller);
    if (!K)
      return K.takeError();
    const Term &First = A->Spec.Terms.front();
    remarkLowered(Call,
                  A->Spec.LengthReg
                      ? (H.Name + " of any length").str()
                      : (H.Name + " of " + Twine(First.A.Bits) + " bits").str(),
                  {&*K});
    Function &Callee = Pool.functionFor(*K, Caller);
    IRBuilder<> B(&Call);
    if (A->Spec.Swaps)
      A->Arguments[2] = B.CreateAnd(A->Arguments[2], 1);
    for (auto [Given, Taken] : zip_equal(A->Arguments, Callee.args()))
      if (Taken.getType()->isIntegerTy())
        Given = B.CreateZExtOrTrunc(Given, Taken.getType());
    Value *Returned = B.CreateCall(&Callee, A->Arguments);
    if (!Call.use_empty())
      Call.replaceAllUsesWith(B.CreateZExtOrTrunc(Returned, Call.getType()));
  }
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  (Invoke ? changeToCall(Invoke) : &Call)->eraseFromParent();
  return Error::success();
}

void karat::lowerHeaderCalls(Module &M, KernelPool &Pool) {
  SmallVector<Function *> Fallbacks;
  for (const HeaderFunction &H : headerFunctions()) {
    Function *Fallback = findFallback(M, H);
    if (!Fallback)
      continue;
    Fallbacks.push_back(Fallback);
    if (Function *Opaque = M.getFunction(H.protectedName())) {
      Opaque->replaceAllUsesWith(Fallback);
      Opaque->eraseFromParent();
      removeFromUsedLists(M, [&](Constant *C) { return C == Fallback; });
    }
    for (CallBase *Call : callsOf(Fallback))
      if (Error E = lowerCall(*Call, H, Pool))
        remarkMissed(*Call, H.Name, toString(std::move(E)));
  }

  // Nothing else removes unused functions at -O0. Fallbacks share a helper.
  SmallSetVector<Function *, 4> Work(Fallbacks.begin(), Fallbacks.end());
  while (!Work.empty()) {
    Function *F = Work.pop_back_val();
    F->removeDeadConstantUsers();
    if (!F->hasLocalLinkage() || !F->use_empty())
      continue;
    for (BasicBlock &Block : *F)
      for (Instruction &I : Block)
        if (auto *Call = dyn_cast<CallBase>(&I);
            Call && Call->getCalledFunction())
          Work.insert(Call->getCalledFunction());
    F->eraseFromParent();
  }
}
