// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end crashes on most products, quotients and saturating shifts of
// `_Fract` and `_Accum`. This writes them as integer arithmetic of twice the
// width, rounded down.

#include "CodeGen/FixedPoint.h"
#include "CodeGen/Passes.h"

#include "llvm/IR/IRBuilder.h"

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

/// The same for a product, of which \p Scale bits were shifted out. Only the
/// bytes above the result need a look.
static Value *saturateProduct(IRBuilderBase &B, Value *V, unsigned Bits,
                              unsigned Scale, bool Signed) {
  Value *Low = B.CreateTrunc(V, B.getIntNTy(Bits));
  if (Scale == Bits)
    return Low;
  // Of fractions, only -1 times -1 is too large, and nothing else gives -1.
  if (Signed && Scale == Bits - 1)
    return B.CreateSub(
        Low, B.CreateZExt(
                 B.CreateICmpEQ(Low, B.getInt(APInt::getSignedMinValue(Bits))),
                 Low->getType()));
  Value *High = B.CreateTrunc(
      Signed ? B.CreateAShr(V, Bits) : B.CreateLShr(V, Bits),
      B.getIntNTy(std::max<unsigned>(8, PowerOf2Ceil(Bits - Scale))));
  if (!Signed)
    return B.CreateSelect(B.CreateIsNull(High), Low,
                          Constant::getAllOnesValue(Low->getType()));
  Value *Fits = B.CreateIsNull(
      B.CreateAdd(High, B.CreateZExt(B.CreateIsNeg(Low), High->getType())));
  Value *Limit = B.CreateSelect(B.CreateIsNeg(High),
                                B.getInt(APInt::getSignedMinValue(Bits)),
                                B.getInt(APInt::getSignedMaxValue(Bits)));
  return B.CreateSelect(Fits, Low, Limit);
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
  if (Op.Saturates && Op.Kind == FixedOperation::Multiply)
    Result = saturateProduct(B, Result, Bits, Scale(), Op.Signed);
  else if (Op.Saturates)
    Result = saturate(B, Result, Bits, Op.Signed);
  replace(Call, B.CreateTrunc(Result, Call.getType()));
}

static const FixedOperation *operationOf(const IntrinsicInst &Call) {
  const auto *Op = find_if(Operations, [&](const FixedOperation &Each) {
    return Each.ID == Call.getIntrinsicID();
  });
  return Op != std::end(Operations) && Call.getType()->isIntegerTy() ? Op
                                                                     : nullptr;
}

bool karat::isFixedProduct(const IntrinsicInst &Call) {
  const FixedOperation *Op = operationOf(Call);
  return Op && Op->Kind == FixedOperation::Multiply;
}

void karat::expandFixedOperation(IntrinsicInst &Call) {
  if (const FixedOperation *Op = operationOf(Call))
    expand(Call, *Op);
}

void karat::expandFixedPoint(Module &M, const BackEnd &) {
  for (IntrinsicInst *Call : instructionsOf<IntrinsicInst>(M))
    expandFixedOperation(*Call);
}
