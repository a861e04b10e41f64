// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Calls of the functions in karat.h.

#include "Lower/HeaderArguments.h"
#include "Lower/MemoryCall.h"
#include "Lower/Remarks.h"
#include "Lower/Rewrites.h"
#include "Lower/Sites.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace karat;
using namespace llvm;

/// The assembler label that karat.h gives the fallback.
static std::string fallbackName(const Operation &H) {
  return ("karat_" + H.Name + "_v1").str();
}
static std::string protectedName(const Operation &H) {
  return fallbackName(H) + ".pending";
}

/// The C declarations of the parameters, the length among them.
static SmallVector<StringRef> parametersOf(const Operation &H) {
  SmallVector<StringRef> All(split(H.Parameters, ", "));
  All.push_back("size_t n");
  return All;
}

static Function *findFallback(Module &M, const Operation &H) {
  Function *F = M.getFunction(fallbackName(H));
  auto Matches = [&](Type *T, StringRef InC) {
    return InC == "void"       ? T->isVoidTy()
           : InC.contains('*') ? T == PointerType::getUnqual(M.getContext())
                               : T->isIntegerTy();
  };
  return F && !F->isVarArg() && Matches(F->getReturnType(), H.Returns) &&
                 all_of_zip(F->getFunctionType()->params(), parametersOf(H),
                            Matches)
             ? F
             : nullptr;
}

/// None if the call has nothing to do.
static std::optional<Arrangement> arrange(CallBase &Call, const Operation &H,
                                          KernelPool &Pool) {
  unsigned Last = Call.arg_size() - 1;
  auto *N = dyn_cast<ConstantInt>(Call.getArgOperand(Last));
  // Even for no bytes there may be a word to return, which the loop does.
  if (N && N->isZero() && Call.getType()->isVoidTy())
    return std::nullopt;
  Arrangement A;
  append_range(A.Arguments, seq(Last));
  A.Spec = std::visit(
      [&](auto Op) {
        if (N && !N->isZero() && N->getValue().ule(MaxOperandBits / 8))
          Op.Length = N->getZExtValue();
        return specialize(Op, Call, Pool, A);
      },
      H.Op);
  if (A.Spec.LengthReg)
    A.Arguments.push_back(Last);
  return A;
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

static Function *declareOpaque(Function &Fallback, const Operation &H) {
  Function *F = Function::Create(
      Fallback.getFunctionType(), GlobalValue::ExternalLinkage,
      Fallback.getAddressSpace(), protectedName(H), Fallback.getParent());
  F->setOnlyAccessesArgMemory();
  // Merging two calls would turn their constant lengths into a variable.
  for (auto Kind :
       {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoFree,
        Attribute::NoCallback, Attribute::NoMerge})
    F->addFnAttr(Kind);
  for (auto [I, InC] : enumerate(parametersOf(H))) {
    if (InC.contains('*'))
      F->addParamAttr(I, Attribute::getWithCaptureInfo(F->getContext(),
                                                       CaptureInfo::none()));
    if (InC.starts_with("const"))
      F->addParamAttr(I, Attribute::ReadOnly);
  }
  return F;
}

bool karat::protectHeaderCalls(Module &M) {
  bool Changed = false;
  for (const Operation &H : operations()) {
    Function *Fallback = findFallback(M, H);
    SmallVector<CallBase *> Calls = callsOf(Fallback);
    if (Calls.empty() || M.getFunction(protectedName(H)))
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
  return any_of(operations(), [&](const Operation &H) {
    return F.getName() == fallbackName(H);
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

void karat::printHeaderCalls(raw_ostream &OS, Function &F) {
  for (Instruction &I : instructions(F))
    for (const Operation &H : operations())
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call &&
          Call->getCalledOperand()->getName().starts_with(fallbackName(H)))
        OS << "  call of karat_" << H.Name << '\n';
}

namespace {

struct HeaderSite {
  /// Null if the call has turned out to be unreachable.
  WeakVH Call;
  const Operation *Op;
  std::optional<Arrangement> How;
};

} // namespace

static Error lowerCall(CallBase &Call, const Operation &H,
                       const std::optional<Arrangement> &A, KernelPool &Pool) {
  Function &Caller = *Call.getFunction();
  if (Error E = Pool.deviceOf(Caller).takeError())
    return E;
  if (A) {
    Expected<const ProvedKernel &> K = Pool.get(A->Spec, Caller);
    if (!K)
      return K.takeError();
    if (!mayRewrite(Rewrite::HeaderCall, Call, Pool.options()))
      return Error::success();
    const Term &First = A->Spec.Terms.front();
    remarkLowered(
        Call,
        ("karat_" + H.Name + " of " +
         (A->Spec.LengthReg ? "any length" : utostr(First.A.Bits) + " bits"))
            .str(),
        {&*K});
    IRBuilder<> B(&Call);
    SmallVector<Value *> Arguments;
    for (unsigned Index : A->Arguments) {
      Value *Given = Call.getArgOperand(Index);
      Arguments.push_back(Index == A->Flag ? B.CreateAnd(Given, 1) : Given);
    }
    Value *Returned = MemoryCall(B, Pool).call(*K, Arguments);
    if (!Call.use_empty())
      Call.replaceAllUsesWith(B.CreateZExtOrTrunc(Returned, Call.getType()));
  }
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  (Invoke ? changeToCall(Invoke) : &Call)->eraseFromParent();
  return Error::success();
}

static void lowerHeaderCalls(Module &M, ArrayRef<HeaderSite> Sites,
                             KernelPool &Pool) {
  SmallVector<Function *> Fallbacks;
  for (const Operation &H : operations()) {
    Function *Fallback = findFallback(M, H);
    if (!Fallback)
      continue;
    Fallbacks.push_back(Fallback);
    if (Function *Opaque = M.getFunction(protectedName(H))) {
      Opaque->replaceAllUsesWith(Fallback);
      Opaque->eraseFromParent();
      removeFromUsedLists(M, [&](Constant *C) { return C == Fallback; });
    }
  }
  for (const auto &[Handle, H, How] : Sites)
    if (auto *Call = cast_or_null<CallBase>(static_cast<Value *>(Handle)))
      if (Error E = lowerCall(*Call, *H, How, Pool))
        remarkMissed(*Call, ("karat_" + H->Name).str(), toString(std::move(E)));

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

unique_function<void()> karat::collectHeaderCalls(Module &M,
                                                  FunctionAnalysisManager &,
                                                  KernelPool &Pool) {
  std::vector<HeaderSite> Sites;
  for (const Operation &H : operations())
    if (Function *Fallback = findFallback(M, H))
      for (Function *Callee : {Fallback, M.getFunction(protectedName(H))})
        for (CallBase *Call : callsOf(Callee)) {
          Sites.push_back({Call, &H, arrange(*Call, H, Pool)});
          if (Sites.back().How)
            Pool.request(Sites.back().How->Spec, *Call->getFunction());
        }
  return [&, Sites = std::move(Sites)] { lowerHeaderCalls(M, Sites, Pool); };
}
