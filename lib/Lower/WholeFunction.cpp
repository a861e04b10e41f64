// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A function that is nothing but a multiplication becomes its kernel.

#include "AVR/CallingConv.h"
#include "Lower/Remarks.h"
#include "Lower/Rewrites.h"
#include "Lower/Sites.h"
#include "Lower/Values.h"

#include "llvm/IR/Module.h"

using namespace karat;
using namespace llvm;

/// One block that follows the C convention, with no prologue of a special kind.
static bool isOrdinary(const Function &F) {
  bool Interrupt = F.hasFnAttribute("interrupt") || F.hasFnAttribute("signal");
  return F.size() == 1 && isa<ReturnInst>(F.front().back()) && !F.isVarArg() &&
         !Interrupt && !F.hasAvailableExternallyLinkage() &&
         !F.front().hasAddressTaken() &&
         !F.hasFnAttribute("instrument-function-entry-inlined") &&
         is_contained({CallingConv::C, CallingConv::Fast},
                      F.getCallingConv()) &&
         none_of(F.args(), [](const Argument &Arg) {
           return Arg.hasPassPointeeByValueCopyAttr() || Arg.hasStructRetAttr();
         });
}

/// The registers that a value of type \p T is passed in, if that is simple.
static std::optional<unsigned> registersFor(const Type *T) {
  if (T->isPointerTy() || T->isIntegerTy(8))
    return 2;
  if (T->isIntegerTy(16) || T->isIntegerTy(32) || T->isIntegerTy(64))
    return T->getIntegerBitWidth() / 8;
  return std::nullopt;
}

/// Where \p N is on entry to its function, if it is an argument or a constant.
static std::optional<Operand> placeOnEntry(const IRNumber &N) {
  if (N.constant())
    return constantOperand(N);
  const auto *Wanted = dyn_cast<Argument>(N.source());
  if (!Wanted)
    return std::nullopt;
  ArgumentRegisters Next;
  for (const Argument &Arg : Wanted->getParent()->args()) {
    std::optional<unsigned> Size = registersFor(Arg.getType());
    if (!Size || !Next.hasRoomFor(*Size))
      break;
    uint8_t Reg = Next.take(*Size);
    if (&Arg == Wanted)
      return Operand::registers(Reg, 8 * N.bytes(), N.Signed);
  }
  return std::nullopt;
}

/// Where the function returns the root of \p F, if it does nothing else.
static std::optional<Operand> placeOnReturn(const Formula &F) {
  const Function &Fn = *F.Root->getFunction();
  const Value *Returned = cast<ReturnInst>(Fn.front().back()).getReturnValue();
  if (const auto *Trunc = dyn_cast_or_null<TruncInst>(Returned))
    Returned = Trunc->getOperand(0);
  std::optional<unsigned> Size = registersFor(Fn.getReturnType());
  if (Returned != F.Root || !Size)
    return std::nullopt;
  unsigned Bits = Fn.getReturnType()->getIntegerBitWidth();
  bool Extends = F.Fits && (!F.MayBeNegative || F.Above == Extension::Sign);
  bool Promoted = Bits == 8 && (Fn.hasRetAttribute(Attribute::ZExt) ||
                                Fn.hasRetAttribute(Attribute::SExt));
  if (Promoted || (Bits > F.Bits && !Extends))
    return std::nullopt;
  return Operand::registers(resultRegister(*Size), Bits);
}

static bool isOnlyWork(const Formula &F) {
  const BasicBlock &Block = *F.Root->getParent();
  size_t Multiplies = count_if(Block, [](const Instruction &I) {
    return I.getOpcode() == Instruction::Mul;
  });
  return Multiplies == F.Products.size() &&
         none_of(Block, std::mem_fn(&Instruction::mayHaveSideEffects));
}

bool karat::replaceFunctionByKernel(const Formula &F, KernelPool &Pool) {
  Function &Fn = *F.Root->getFunction();
  if (Pool.aimOf(Fn) != Goal::Speed || !isOrdinary(Fn))
    return false;
  std::optional<Operand> Result = placeOnReturn(F);
  if (!Result || !isOnlyWork(F))
    return false;

  Contract Spec;
  Spec.Result = *Result;
  Spec.Shift = F.Shift;
  // Terms in the order that the general lowering has, to find the same plans.
  decltype(Spec.Terms) Constants;
  for (const Product &P : concat<const Product>(F.Addends, F.Products)) {
    std::optional<Operand> A = placeOnEntry(P.A);
    std::optional<Operand> B = P.B ? placeOnEntry(*P.B) : std::nullopt;
    if (!A || (P.B && !B))
      return false;
    if (B && B->Reg > A->Reg)
      std::swap(A, B);
    (P.A.constant() ? Constants : Spec.Terms).push_back({*A, B, P.Negative});
  }
  Spec.Terms.append(Constants);
  Expected<const ProvedKernel &> K = Pool.get(Spec, Fn);
  if (!K) {
    consumeError(K.takeError()); // The general lowering gets its turn.
    return false;
  }
  if (K->Price.Bytes > Pool.flashLeft().value_or(~0U) ||
      !mayRewrite(Rewrite::WholeFunction, *F.Multiply, Pool.options()))
    return false;
  Pool.spend(K->Price.Bytes);
  remarkLowered(*F.Multiply, F.str(), {&*K}, "as the whole function");
  Pool.define(Fn, *K);
  return true;
}

/// The function that \p F passes its first arguments to, if that is all it
/// does.
static Function *wrappedBy(Function &F) {
  if (!isOrdinary(F) || F.front().size() != 2 || !F.getReturnType()->isVoidTy())
    return nullptr;
  auto *Call = dyn_cast<CallInst>(&F.front().front());
  if (!Call || Call->arg_size() > F.arg_size())
    return nullptr;
  for (auto [Passed, Own] : zip(Call->args(), F.args()))
    if (Passed != &Own)
      return nullptr;
  return Call->getCalledFunction();
}

void karat::absorbWrappers(Module &M, KernelPool &Pool) {
  SmallVector<std::pair<Function *, Function *>> Wrappers;
  for (Function &F : M)
    if (Function *Callee = wrappedBy(F);
        Pool.kernelIn(Callee) &&
        mayRewrite(Rewrite::Wrapper, F.front().front(), Pool.options()))
      Wrappers.emplace_back(&F, Callee);
  for (auto [Wrapper, Callee] : Wrappers) {
    const Kernel &K = *Pool.kernelIn(Callee);
    if (Callee->hasOneUse()) {
      Pool.define(*Wrapper, K);
      Pool.erase(*Callee);
    } else {
      defineNaked(*Wrapper, K.Spec.Target.HasCall ? "jmp $0" : "rjmp $0",
                  {Callee});
    }
  }
}
