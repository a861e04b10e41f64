// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// For 128-bit divisions and conversions the back end calls helpers such as
// __umodti3, which libgcc lacks on AVR. This defines each helper that a module
// needs, and the linker keeps one copy.

#include "CodeGen/HelperCalls.h"
#include "CodeGen/Marks.h"
#include "CodeGen/Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/IntegerDivision.h"

using namespace karat;
using namespace llvm;

constexpr unsigned HelperBits = 128, LibgccBits = 64;

static bool needsHelper(const Type *T) {
  return T->isIntegerTy() && T->getIntegerBitWidth() > LibgccBits &&
         T->getIntegerBitWidth() <= HelperBits;
}

static Value *divide(IRBuilderBase &B, Value *X, Value *Y) {
  return callHelper(B, "__avr_udiv128", X->getType(), {X, Y},
                    [](IRBuilderBase &Body, Function &F) {
                      Value *Q = Body.CreateUDiv(F.getArg(0), F.getArg(1));
                      Body.CreateRet(Q);
                      expandDivision(cast<BinaryOperator>(Q));
                    });
}

static Value *magnitude(IRBuilderBase &B, Value *V) {
  return B.CreateBinaryIntrinsic(Intrinsic::abs, V, B.getFalse());
}

static Value *negateIf(IRBuilderBase &B, Value *Condition, Value *V) {
  bool IsFloat = V->getType()->isFloatingPointTy();
  return B.CreateSelect(Condition, IsFloat ? B.CreateFNeg(V) : B.CreateNeg(V),
                        V);
}

static void expandWideDivision(Instruction &I) {
  unsigned Op = I.getOpcode();
  bool Signed = Op == Instruction::SDiv || Op == Instruction::SRem;
  bool Divides = Op == Instruction::SDiv || Op == Instruction::UDiv;
  // The back end makes shifts of these.
  if (const auto *C = dyn_cast<ConstantInt>(I.getOperand(1));
      C && !Signed && C->getValue().isPowerOf2())
    return;
  IRBuilder<> B(&I);
  Type *Wide = B.getIntNTy(HelperBits);
  auto Define = [&](IRBuilderBase &Body, Function &F) {
    Value *X = F.getArg(0), *Y = F.getArg(1);
    Value *Q = Signed ? divide(Body, magnitude(Body, X), magnitude(Body, Y))
                      : divide(Body, X, Y);
    if (Signed)
      Q = negateIf(Body, Body.CreateIsNeg(Body.CreateXor(X, Y)), Q);
    Body.CreateRet(Divides ? Q : Body.CreateSub(X, Body.CreateMul(Q, Y)));
  };
  Value *X = B.CreateIntCast(I.getOperand(0), Wide, Signed);
  Value *Y = B.CreateIntCast(I.getOperand(1), Wide, Signed);
  Value *Result =
      Op == Instruction::UDiv
          ? divide(B, X, Y)
          : callHelper(B, "__avr_" + Twine(I.getOpcodeName()) + "128", Wide,
                       {X, Y}, Define);
  replace(I, B.CreateTrunc(Result, I.getType()));
}

/// Converts the top 64 significant bits, of which the last also stands for all
/// below it, so that the result is rounded once. Then scales them.
static void defineToFloat(IRBuilderBase &B, Function &F) {
  Value *X = F.getArg(0);
  Type *Half = B.getIntNTy(LibgccBits);
  Value *High = B.CreateTrunc(B.CreateLShr(X, LibgccBits), Half);
  Value *Shift =
      B.CreateSub(ConstantInt::get(Half, LibgccBits),
                  B.CreateBinaryIntrinsic(Intrinsic::ctlz, High, B.getFalse()));
  Value *Count = B.CreateZExt(Shift, X->getType());
  Value *Top = B.CreateLShr(X, Count);
  Value *Inexact = B.CreateICmpNE(B.CreateShl(Top, Count), X);
  Top = B.CreateOr(B.CreateTrunc(Top, Half), B.CreateZExt(Inexact, Half));
  constexpr unsigned Bias = 127, MantissaBits = 23;
  Value *Exponent =
      B.CreateAdd(B.CreateTrunc(Shift, B.getInt32Ty()), B.getInt32(Bias));
  Value *Scale =
      B.CreateBitCast(B.CreateShl(Exponent, MantissaBits), B.getFloatTy());
  B.CreateRet(B.CreateFMul(B.CreateUIToFP(Top, B.getFloatTy()), Scale));
}

/// Converts each half. A float has so few bits that every step is exact.
static void defineFromFloat(IRBuilderBase &B, Function &F) {
  Value *X = F.getArg(0);
  Type *Half = B.getIntNTy(LibgccBits), *Float = X->getType();
  Value *High =
      B.CreateFPToUI(B.CreateFMul(X, ConstantFP::get(Float, 0x1p-64)), Half);
  Value *Rest = B.CreateFSub(X, B.CreateFMul(B.CreateUIToFP(High, Float),
                                             ConstantFP::get(Float, 0x1p64)));
  Type *Wide = F.getReturnType();
  B.CreateRet(B.CreateOr(B.CreateShl(B.CreateZExt(High, Wide), LibgccBits),
                         B.CreateZExt(B.CreateFPToUI(Rest, Half), Wide)));
}

static void expandToFloat(Instruction &I) {
  IRBuilder<> B(&I);
  bool Signed = isa<SIToFPInst>(I);
  Value *X = B.CreateIntCast(I.getOperand(0), B.getIntNTy(HelperBits), Signed);
  Value *Result = callHelper(B, "__avr_u128_to_float", I.getType(),
                             Signed ? magnitude(B, X) : X, defineToFloat);
  replace(I, Signed ? negateIf(B, B.CreateIsNeg(X), Result) : Result);
}

static void expandFromFloat(Instruction &I) {
  IRBuilder<> B(&I);
  Value *X = I.getOperand(0);
  Value *Result =
      callHelper(B, "__avr_float_to_u128", B.getIntNTy(HelperBits),
                 B.CreateUnaryIntrinsic(Intrinsic::fabs, X), defineFromFloat);
  if (isa<FPToSIInst>(I))
    Result =
        negateIf(B, B.CreateIsNeg(B.CreateBitCast(X, B.getInt32Ty())), Result);
  replace(I, B.CreateTrunc(Result, I.getType()));
}

/// libgcc lacks __mulosi4 too, but a product of twice the width cannot
/// overflow.
static void expandCheckedProduct(WithOverflowInst &I) {
  IRBuilder<> B(&I);
  Type *Wide = B.getIntNTy(LibgccBits);
  Value *Full = B.CreateMul(B.CreateSExt(I.getLHS(), Wide),
                            B.CreateSExt(I.getRHS(), Wide));
  Value *Low = B.CreateTrunc(Full, I.getLHS()->getType());
  Value *Pair = B.CreateInsertValue(PoisonValue::get(I.getType()), Low, 0);
  replace(I, B.CreateInsertValue(
                 Pair, B.CreateICmpNE(B.CreateSExt(Low, Wide), Full), 1));
}

static bool needsMulosi4(const Instruction &I) {
  const auto *Checked = dyn_cast<WithOverflowInst>(&I);
  return Checked &&
         Checked->getIntrinsicID() == Intrinsic::smul_with_overflow &&
         Checked->getLHS()->getType()->isIntegerTy() &&
         PowerOf2Ceil(Checked->getLHS()->getType()->getIntegerBitWidth()) == 32;
}

void karat::defineWideHelpers(Module &M, const BackEnd &) {
  // Other languages bring their own helpers.
  if (!M.getModuleFlag(AVRLibcFlag))
    return;
  for (Instruction *I : instructionsOf<Instruction>(M)) {
    if (I->isIntDivRem() && needsHelper(I->getType()))
      expandWideDivision(*I);
    else if (isa<SIToFPInst, UIToFPInst>(I) && I->getType()->isFloatTy() &&
             needsHelper(I->getOperand(0)->getType()))
      expandToFloat(*I);
    else if (isa<FPToSIInst, FPToUIInst>(I) && needsHelper(I->getType()) &&
             I->getOperand(0)->getType()->isFloatTy())
      expandFromFloat(*I);
    else if (needsMulosi4(*I))
      expandCheckedProduct(*cast<WithOverflowInst>(I));
  }
}
