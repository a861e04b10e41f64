// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A division by a constant becomes a product by its reciprocal:
//
//     %q = udiv i16 %x, 10
//
// is `trunc (lshr (mul i64 (zext %x), 0xcccd), 19)`. A remainder is `%x - 10 *
// %q`, and shares the quotient of a division in its block.

#include "CodeGen/Quirks.h"
#include "MatchScalar/Prepare.h"
#include "MatchScalar/Reciprocal.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/KnownBits.h"

#include <map>

using namespace karat;
using namespace llvm;

namespace {

struct Quotient {
  /// The dividend, frozen if need be, since it is used more than once.
  Value *Dividend = nullptr;
  Value *Result = nullptr;
};

} // namespace

static Quotient emitQuotient(IRBuilderBase &B, Value *X, const APInt &Divisor,
                             bool Signed) {
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  Type *Own = X->getType();
  KnownBits Known = computeKnownBits(X, DL);
  bool MayBeNegative = Signed && !Known.isNonNegative();
  unsigned Bits = std::max(1U, MayBeNegative ? ComputeMaxSignificantBits(X, DL)
                                             : Known.countMaxActiveBits());
  if (!isGuaranteedNotToBeUndef(X)) {
    // Freezing hides what is known, so say it again, with no truncation to a
    // byte (see safeSumBytes).
    X = B.CreateFreeze(X);
    unsigned Spare = Own->getIntegerBitWidth() - Bits;
    if (Spare)
      X = MayBeNegative
              ? B.CreateAShr(B.CreateShl(X, Spare), Spare)
              : B.CreateAnd(X, APInt::getLowBitsSet(Bits + Spare, Bits));
  }

  Reciprocal R = Reciprocal::find(Signed ? Divisor.abs() : Divisor,
                                  Bits - MayBeNegative, MayBeNegative);
  // Room for the product, and for the whole quotient above the shift.
  unsigned Width = PowerOf2Ceil(std::max(Bits + R.Factor.getActiveBits(),
                                         R.Shift + Own->getIntegerBitWidth()));
  Value *Product =
      B.CreateMul(B.CreateIntCast(X, B.getIntNTy(Width), MayBeNegative),
                  B.getInt(R.Factor.zextOrTrunc(Width)));
  if (auto *Multiply = dyn_cast<Instruction>(Product))
    Multiply->setMetadata(ReciprocalMark, MDNode::get(B.getContext(), {}));
  Value *Q = B.CreateTrunc(MayBeNegative ? B.CreateAShr(Product, R.Shift)
                                         : B.CreateLShr(Product, R.Shift),
                           Own);
  if (MayBeNegative)
    Q = addSignBit(B, Q, X);
  return {X, Signed && Divisor.isNegative() ? B.CreateNeg(Q) : Q};
}

/// x - q * d, in no more bytes than a remainder can have.
static Value *emitRemainder(IRBuilderBase &B, const Quotient &Q,
                            const APInt &Divisor, bool Signed) {
  unsigned Needed = (Signed ? Divisor.abs() : Divisor).getActiveBits() + Signed;
  unsigned Bits = std::min<unsigned>(Divisor.getBitWidth(),
                                     PowerOf2Ceil(std::max(8U, Needed)));
  if (Signed && !canExtendSigns(*B.GetInsertBlock()->getParent()))
    Bits = Divisor.getBitWidth();
  Type *Narrow = B.getIntNTy(Bits);
  Value *Multiple = B.CreateMul(B.CreateTrunc(Q.Result, Narrow),
                                B.getInt(Divisor.trunc(Bits)));
  return B.CreateIntCast(
      B.CreateSub(B.CreateTrunc(Q.Dividend, Narrow), Multiple),
      Q.Dividend->getType(), Signed);
}

static bool isSigned(const Instruction &Division) {
  return is_contained({Instruction::SDiv, Instruction::SRem},
                      Division.getOpcode());
}

bool karat::dividesByReciprocal(const Instruction &I) {
  if (!I.isIntDivRem() || !isExpandable(I.getType()) ||
      !isa<ConstantInt>(I.getOperand(1)) || isa<Constant>(I.getOperand(0)))
    return false;
  const APInt &Divisor = cast<ConstantInt>(I.getOperand(1))->getValue();
  return !Divisor.isZero() &&
         !(isSigned(I) ? Divisor.abs() : Divisor).isPowerOf2();
}

static void expandBlock(BasicBlock &Block, Permission May) {
  // A division and its remainder share the quotient.
  std::map<std::tuple<Value *, Value *, bool>, Quotient> Quotients;

  SmallVector<Instruction *> Replaced;
  for (Instruction &I : Block) {
    if (!dividesByReciprocal(I) || !May(I))
      continue;
    const APInt &Divisor = cast<ConstantInt>(I.getOperand(1))->getValue();
    bool Signed = isSigned(I);
    IRBuilder<> B(&I);
    Quotient &Q = Quotients[{I.getOperand(0), I.getOperand(1), Signed}];
    if (!Q.Result)
      Q = emitQuotient(B, I.getOperand(0), Divisor, Signed);
    bool Divides =
        is_contained({Instruction::SDiv, Instruction::UDiv}, I.getOpcode());
    I.replaceAllUsesWith(Divides ? Q.Result
                                 : emitRemainder(B, Q, Divisor, Signed));
    Replaced.push_back(&I);
  }
  for (Instruction *I : Replaced)
    I->eraseFromParent();
}

void karat::expandDivisions(Function &F, FunctionAnalysisManager &,
                            Permission May) {
  for (BasicBlock &Block : F)
    expandBlock(Block, May);
}
