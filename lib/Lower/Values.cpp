// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/Values.h"
#include "CodeGen/Quirks.h"

using namespace karat;
using namespace llvm;

/// The narrowest value that has the bytes, and whether to extend its sign.
static std::pair<Value *, bool> narrowest(const IRNumber &N, unsigned Bytes) {
  if (Bytes == 1 && N.V->getType()->getIntegerBitWidth() <= 8)
    return {N.V, N.Signed};
  Value *V = N.source(Bytes);
  if (isa<ZExtInst, SExtInst>(V) &&
      V->getType()->getIntegerBitWidth() >= 8 * Bytes) {
    Value *From = cast<CastInst>(V)->getOperand(0);
    bool HasSign = N.Signed || N.Bits > From->getType()->getIntegerBitWidth();
    return {From, isa<SExtInst>(V) && HasSign};
  }
  return {V, N.Signed};
}

Value *karat::originOf(const IRNumber &N, unsigned Bytes) {
  return narrowest(N, Bytes).first;
}

Value *karat::emitNumber(IRBuilderBase &B, const IRNumber &N, unsigned Bytes) {
  auto [V, Signed] = narrowest(N, Bytes);
  bool IsByte =
      Bytes == 1 && (N.constant() || V->getType()->getIntegerBitWidth() <= 8);
  return B.CreateIntCast(V, B.getIntNTy(IsByte ? 8 : 8 * safeSumBytes(Bytes)),
                         Signed);
}

Value *karat::emitRoot(IRBuilderBase &B, const Formula &F, Value *Result,
                       bool Whole) {
  Type *RootType = F.Root->getType();
  if (F.Fits) {
    if (!Whole)
      Result = B.CreateTrunc(Result, B.getIntNTy(F.ResultBits));
    if (!F.MayBeNegative || F.Above != Extension::Zero)
      return B.CreateIntCast(Result, RootType, F.MayBeNegative);
  }
  if (F.Above != Extension::Unused)
    Result = B.CreateSExtOrTrunc(Result, B.getIntNTy(F.Bits));
  return B.CreateIntCast(Result, RootType, F.Above == Extension::Sign);
}

Operand karat::constantOperand(const IRNumber &N) {
  return Operand::constant(*N.constant());
}
