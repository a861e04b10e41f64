// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Calls of the functions in karat.h.

#include "Lower/HeaderArguments.h"
#include "Lower/MemoryCall.h"
#include "Lower/RegisterCall.h"
#include "Lower/Remarks.h"
#include "Lower/Rewrites.h"
#include "Lower/Sites.h"
#include "Support/Tuning.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/ConstantFolding.h"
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

std::optional<APInt> karat::constantAt(Value *Pointer, unsigned Bytes,
                                       const DataLayout &Layout) {
  auto *Address = dyn_cast<Constant>(Pointer);
  APInt Number(8 * Bytes, 0);
  for (unsigned I = 0; I < Bytes; ++I) {
    APInt Offset(Layout.getIndexTypeSizeInBits(Pointer->getType()), I);
    Type *Byte = Type::getInt8Ty(Pointer->getContext());
    auto *Known = dyn_cast_or_null<ConstantInt>(
        Address ? ConstantFoldLoadFromConstPtr(Address, Byte, Offset, Layout)
                : nullptr);
    if (!Known)
      return std::nullopt;
    Number.insertBits(Known->getValue(), 8 * I);
  }
  return Number;
}

/// None if the call has nothing to do, and an error if it gets no kernel.
static Expected<std::optional<Arrangement>>
arrange(CallBase &Call, const Operation &H, KernelPool &Pool) {
  unsigned Last = Call.arg_size() - 1;
  auto ConstantArgument = [&](unsigned Index) -> std::optional<unsigned> {
    if (auto *Known = dyn_cast<ConstantInt>(Call.getArgOperand(Index)))
      return Known->getLimitedValue(UINT_MAX);
    return std::nullopt;
  };
  std::optional<unsigned> Length = ConstantArgument(Last);
  // Even for no bytes there may be a word to return, which the loop does, or
  // the other factor's length of zeros to write.
  if (Length == 0U && Call.getType()->isVoidTy() && !H.Parameters.contains('['))
    return std::nullopt;
  if (Length == 0U || Length > MaxOperandBits / 8)
    Length.reset();

  Arrangement A;
  Constants Given;
  const SmallVector<StringRef> Parameters = parametersOf(H);
  for (auto [Index, InC] : enumerate(drop_end(Parameters)))
    if (!InC.starts_with('['))
      A.Arguments.push_back(Index);
    else if (!InC.contains('*'))
      Given.Count = ConstantArgument(Index);
    else if (Length)
      Given.Modulus =
          constantAt(Call.getArgOperand(Index), *Length, Call.getDataLayout());
  Expected<AnyOp> Op = H.with(Length, Given);
  if (!Op)
    return Op.takeError();
  if (Error E =
          std::visit(
              [&](const auto &Each) { return specialize(Each, Call, Pool, A); },
              *Op)
              .moveInto(A.Spec))
    return E;
  if (A.Spec.LengthReg)
    A.Arguments.push_back(Last);
  return A;
}

/// The same, where the reason for having no kernel does not matter.
static std::optional<Arrangement> kernelOf(CallBase &Call, const Operation &H,
                                           KernelPool &Pool) {
  return expectedToOptional(arrange(Call, H, Pool)).value_or(std::nullopt);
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
    if (InC.ltrim('[').starts_with("const"))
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
  bool InFallback;
};

} // namespace

/// The contracts of the modular kernels that are to save no registers. Those
/// are the ones that some function calls among several others, as a formula on
/// a curve does. All calls of a kernel go alike, so that flash has one copy.
static StringSet<> bareContracts(ArrayRef<HeaderSite> Sites, KernelPool &Pool) {
  DenseMap<Function *, SmallVector<std::string>> Called;
  for (const HeaderSite &Site : Sites)
    if (auto *Call = cast_or_null<CallBase>(static_cast<Value *>(Site.Call));
        Call && Pool.aimOf(*Call->getFunction()) == Goal::Speed)
      if (std::optional<Arrangement> A = kernelOf(*Call, *Site.Op, Pool);
          A && A->Spec.as<Residue>())
        Called[Call->getFunction()].push_back(A->Spec.str());
  StringSet<> Bare;
  for (const auto &[Caller, Contracts] : Called)
    if (Contracts.size() >= tuning::MinBareCalls)
      Bare.insert_range(Contracts);
  return Bare;
}

static Error lowerCall(CallBase &Call, const Operation &H, KernelPool &Pool,
                       const StringSet<> &Bare) {
  Function &Caller = *Call.getFunction();
  if (Error E = Pool.deviceOf(Caller).takeError())
    return E;
  std::optional<Arrangement> A;
  if (Error E = arrange(Call, H, Pool).moveInto(A))
    return E;
  if (A) {
    Expected<const ProvedKernel &> K = Pool.get(A->Spec, Caller);
    if (!K)
      return K.takeError();
    const ProvedKernel &Callee =
        Bare.contains(A->Spec.str()) ? Pool.withoutSaves(*K) : *K;
    if (!mayRewrite(Rewrite::HeaderCall, Call, Pool.options()))
      return Error::success();
    const Term &First = A->Spec.Terms.front();
    remarkLowered(
        Call,
        ("karat_" + H.Name + " of " +
         (A->Spec.LengthReg ? "any length" : utostr(First.A.Bits) + " bits"))
            .str(),
        {&Callee});
    IRBuilder<> B(&Call);
    SmallVector<Value *> Arguments;
    for (unsigned Index : A->Arguments) {
      Value *Given = Call.getArgOperand(Index);
      Arguments.push_back(Index == A->Flag ? B.CreateAnd(Given, 1) : Given);
    }
    if (Callee.Spec.Scratch != K->Spec.Scratch)
      emitBareCall(B, Pool, Callee, Arguments);
    else if (Value *Returned = MemoryCall(B, Pool).call(Callee, Arguments);
             !Call.use_empty())
      Call.replaceAllUsesWith(B.CreateZExtOrTrunc(Returned, Call.getType()));
  }
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  (Invoke ? changeToCall(Invoke) : &Call)->eraseFromParent();
  return Error::success();
}

/// Nothing else removes unused functions at -O0. Fallbacks share helpers.
static void eraseUnusedFallbacks(Module &M) {
  SmallSetVector<Function *, 4> Work;
  for (const Operation &H : operations())
    if (Function *Fallback = findFallback(M, H))
      Work.insert(Fallback);
  while (!Work.empty()) {
    Function *F = Work.pop_back_val();
    F->removeDeadConstantUsers();
    if (!F->hasLocalLinkage() || !F->use_empty())
      continue;
    for (Instruction &I : instructions(*F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && Call->getCalledFunction())
        Work.insert(Call->getCalledFunction());
    F->eraseFromParent();
  }
}

static void lowerHeaderCalls(Module &M, ArrayRef<HeaderSite> Sites,
                             KernelPool &Pool) {
  for (const Operation &H : operations()) {
    Function *Fallback = findFallback(M, H);
    if (Function *Opaque = M.getFunction(protectedName(H));
        Fallback && Opaque) {
      Opaque->replaceAllUsesWith(Fallback);
      Opaque->eraseFromParent();
      removeFromUsedLists(M, [&](Constant *C) { return C == Fallback; });
    }
  }
  const StringSet<> Bare = bareContracts(Sites, Pool);
  // A fallback may call other operations, which need kernels only if it stays.
  for (bool InFallbacks : {false, true}) {
    for (const auto &[Handle, H, InFallback] : Sites)
      if (auto *Call = cast_or_null<CallBase>(static_cast<Value *>(Handle));
          Call && InFallback == InFallbacks)
        if (Error E = lowerCall(*Call, *H, Pool, Bare))
          remarkMissed(*Call, ("karat_" + H->Name).str(),
                       toString(std::move(E)));
    eraseUnusedFallbacks(M);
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
          Sites.push_back({Call, &H, isHeaderFallback(*Call->getFunction())});
          if (std::optional<Arrangement> How = kernelOf(*Call, H, Pool);
              How && !Sites.back().InFallback)
            Pool.request(How->Spec, *Call->getFunction());
        }
  return [&, Sites = std::move(Sites)] { lowerHeaderCalls(M, Sites, Pool); };
}
