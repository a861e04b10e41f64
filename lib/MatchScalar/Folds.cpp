// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A long number modulo 2^k - c, for a short c, needs no quotient. As 2^k is
// congruent to c, the bits from k up are multiplied by c and added to the rest:
//
//     %r = urem i128 %x, 0xffffffffffffffc5
//
// is `low64(%x) + 59 * (%x >> 64)`, folded again until it is below twice the
// modulus, and then one subtraction.

#include "CodeGen/Passes.h"
#include "MatchScalar/Prepare.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/KnownBits.h"

using namespace karat;
using namespace llvm;

static unsigned dividendBits(const Instruction &I) {
  return computeKnownBits(I.getOperand(0), I.getDataLayout())
      .countMaxActiveBits();
}

bool karat::isFoldable(const Instruction &I) {
  constexpr unsigned MinModulusBits = 31;
  const auto *Divisor = I.getOpcode() == Instruction::URem
                            ? dyn_cast<ConstantInt>(I.getOperand(1))
                            : nullptr;
  if (!Divisor || !isExpandable(I.getType()) || isa<Constant>(I.getOperand(0)))
    return false;
  const APInt &M = Divisor->getValue();
  const unsigned K = M.getActiveBits(), Bits = dividendBits(I);
  return K >= MinModulusBits && K < Bits && Bits <= 2 * alignTo(K, 8) &&
         2 * (-M.trunc(K)).getActiveBits() <= K;
}

static void fold(Instruction &I) {
  IRBuilder<> B(&I);
  const APInt &Divisor = cast<ConstantInt>(I.getOperand(1))->getValue();
  const APInt M = Divisor.zext(2 * Divisor.getBitWidth());
  const unsigned K = M.getActiveBits();
  const APInt Mask = APInt::getLowBitsSet(M.getBitWidth(), K), C = Mask + 1 - M;
  auto TypeFor = [&](const APInt &Max) {
    return B.getIntNTy(alignTo(Max.getActiveBits(), 16));
  };
  auto Number = [&](const APInt &Value, Type *T) {
    return B.getInt(Value.zextOrTrunc(T->getIntegerBitWidth()));
  };

  APInt Max = APInt::getLowBitsSet(M.getBitWidth(), dividendBits(I));
  Value *X = I.getOperand(0);
  if (!isGuaranteedNotToBeUndef(X))
    X = B.CreateFreeze(X);
  while (Max.lshr(1).uge(M)) {
    const APInt HighMax = Max.lshr(K), ProductMax = HighMax * C;
    // The mask changes nothing, and tells the recognizer the width.
    Value *High = B.CreateAnd(
        B.CreateZExtOrTrunc(B.CreateLShr(X, K), TypeFor(ProductMax)),
        Number(APInt::getAllOnes(HighMax.getActiveBits()),
               TypeFor(ProductMax)));
    Max = ProductMax + Mask;
    Type *Sum = TypeFor(Max);
    Value *Product =
        C.isOne() ? High : B.CreateMul(High, Number(C, High->getType()));
    X = B.CreateAdd(B.CreateAnd(B.CreateZExtOrTrunc(X, Sum), Number(Mask, Sum)),
                    B.CreateZExt(Product, Sum));
  }
  X = B.CreateZExtOrTrunc(X, TypeFor(Max + C));
  // X is at least M exactly if X + C reaches 2^K. The choice takes no branch.
  Value *Excess = B.CreateTrunc(
      B.CreateLShr(B.CreateAdd(X, Number(C, X->getType())), K), B.getInt8Ty());
  Type *Narrow = TypeFor(M), *Short = TypeFor(C);
  Value *Correction =
      B.CreateAnd(B.CreateNeg(B.CreateZExt(Excess, Short)), Number(C, Short));
  Value *Sum = B.CreateAdd(B.CreateZExtOrTrunc(X, Narrow),
                           B.CreateZExt(Correction, Narrow));
  replace(I, B.CreateZExtOrTrunc(B.CreateAnd(Sum, Number(Mask, Narrow)),
                                 I.getType()));
}

void karat::foldRemainders(Function &F, FunctionAnalysisManager &,
                           Permission May) {
  for (BinaryOperator *I : instructionsOf<BinaryOperator>(F))
    if (isFoldable(*I) && May(*I))
      fold(*I);
}
