// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end crashes on most products, quotients and saturating shifts of
// `_Fract` and `_Accum`. This writes them as integer arithmetic of twice the
// width, rounded down.

#include "CodeGen/Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace karat;
using namespace llvm;

namespace {

struct FixedOperation {
  Intrinsic::ID ID;
  enum { Multiply, Divide, Shift } Kind;
  bool Signed, Saturates;
};

} // namespace

constexpr FixedOperation Operations[] = {
    {Intrinsic::umul_fix, FixedOperation::Multiply, false, false},
    {Intrinsic::umul_fix_sat, FixedOperation::Multiply, false, true},
    {Intrinsic::smul_fix, FixedOperation::Multiply, true, false},
    {Intrinsic::smul_fix_sat, FixedOperation::Multiply, true, true},
    {Intrinsic::udiv_fix, FixedOperation::Divide, false, false},
    {Intrinsic::udiv_fix_sat, FixedOperation::Divide, false, true},
    {Intrinsic::sdiv_fix, FixedOperation::Divide, true, false},
    {Intrinsic::sdiv_fix_sat, FixedOperation::Divide, true, true},
    {Intrinsic::ushl_sat, FixedOperation::Shift, false, true},
    {Intrinsic::sshl_sat, FixedOperation::Shift, true, true},
};

static Value *divideRoundingDown(IRBuilderBase &B, Value *X, Value *Y) {
  Value *Quotient = B.CreateSDiv(X, Y);
  Value *Inexact = B.CreateIsNotNull(B.CreateSRem(X, Y));
  Value *RoundedUp = B.CreateAnd(Inexact, B.CreateIsNeg(B.CreateXor(X, Y)));
  return B.CreateSub(Quotient, B.CreateZExt(RoundedUp, X->getType()));
}

/// The value of \p Bits bits that is nearest to \p V.
static Value *saturate(IRBuilderBase &B, Value *V, unsigned Bits, bool Signed) {
  unsigned Width = V->getType()->getIntegerBitWidth();
  if (!Signed)
    return B.CreateBinaryIntrinsic(Intrinsic::umin, V,
                                   B.getInt(APInt::getLowBitsSet(Width, Bits)));
  V = B.CreateBinaryIntrinsic(
      Intrinsic::smin, V, B.getInt(APInt::getSignedMaxValue(Bits).sext(Width)));
  return B.CreateBinaryIntrinsic(
      Intrinsic::smax, V, B.getInt(APInt::getSignedMinValue(Bits).sext(Width)));
}

static void expand(IntrinsicInst &Call, const FixedOperation &Op) {
  IRBuilder<> B(&Call);
  unsigned Bits = Call.getType()->getIntegerBitWidth();
  Type *Wide = B.getIntNTy(PowerOf2Ceil(2 * Bits));
  Value *X = B.CreateIntCast(Call.getArgOperand(0), Wide, Op.Signed);
  Value *Y = B.CreateIntCast(Call.getArgOperand(1), Wide, Op.Signed);
  auto Scale = [&] {
    return cast<ConstantInt>(Call.getArgOperand(2))->getZExtValue();
  };
  Value *Result = nullptr;
  if (Op.Kind == FixedOperation::Shift) {
    Result = B.CreateShl(X, Y);
  } else if (Op.Kind == FixedOperation::Divide) {
    X = B.CreateShl(X, Scale());
    Result = Op.Signed ? divideRoundingDown(B, X, Y) : B.CreateUDiv(X, Y);
  } else {
    Value *Product = B.CreateMul(X, Y);
    Result = Op.Signed ? B.CreateAShr(Product, Scale())
                       : B.CreateLShr(Product, Scale());
  }
  if (Op.Saturates)
    Result = saturate(B, Result, Bits, Op.Signed);
  replace(Call, B.CreateTrunc(Result, Call.getType()));
}

void karat::expandFixedPoint(Module &M, const BackEnd &) {
  for (IntrinsicInst *Call : instructionsOf<IntrinsicInst>(M)) {
    const auto *Op = find_if(Operations, [&](const FixedOperation &Each) {
      return Each.ID == Call->getIntrinsicID();
    });
    if (Op != std::end(Operations) && Call->getType()->isIntegerTy())
      expand(*Call, *Op);
  }
}
