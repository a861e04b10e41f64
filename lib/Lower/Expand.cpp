// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/Expand.h"
#include "Recognize/Reciprocal.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/KnownBits.h"

#include <map>

using namespace karat;
using namespace llvm;

constexpr unsigned MaxExpandedBits = 256;

static bool isExpandable(const Type *T) {
  return T->isIntegerTy() && T->getIntegerBitWidth() <= MaxExpandedBits;
}

/// At -O0 the back end gets `ashr i32 x, 31` wrong, and so `sext` to i64 too.
static bool canExtendSigns(const IRBuilderBase &B) {
  return !B.GetInsertBlock()->getParent()->hasOptNone();
}

/// \p Sum, plus one if \p V is negative.
static Value *addSignBit(IRBuilderBase &B, Value *Sum, Value *V) {
  unsigned Top = V->getType()->getIntegerBitWidth() - 1;
  return canExtendSigns(B) ? B.CreateSub(Sum, B.CreateAShr(V, Top))
                           : B.CreateAdd(Sum, B.CreateLShr(V, Top));
}

static void expandChecked(WithOverflowInst &I) {
  IRBuilder<> B(&I);
  Type *Narrow = I.getLHS()->getType();
  unsigned Bits = Narrow->getIntegerBitWidth();
  Type *Wide = B.getIntNTy(2 * Bits);
  Value *Full = B.CreateMul(B.CreateIntCast(I.getLHS(), Wide, I.isSigned()),
                            B.CreateIntCast(I.getRHS(), Wide, I.isSigned()));
  Value *Low = B.CreateTrunc(Full, Narrow);
  Value *High = B.CreateTrunc(B.CreateLShr(Full, Bits), Narrow);
  if (I.isSigned())
    High = addSignBit(B, High, Low);
  Value *Fields[] = {Low, B.CreateIsNotNull(High)};
  for (User *U : make_early_inc_range(I.users()))
    if (auto *Extract = dyn_cast<ExtractValueInst>(U)) {
      Extract->replaceAllUsesWith(Fields[Extract->getIndices()[0]]);
      Extract->eraseFromParent();
    }
  if (!I.use_empty()) {
    Value *Pair =
        B.CreateInsertValue(PoisonValue::get(I.getType()), Fields[0], 0);
    I.replaceAllUsesWith(B.CreateInsertValue(Pair, Fields[1], 1));
  }
  I.eraseFromParent();
}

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
    // byte (see emitNumber).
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
  if (Signed && !canExtendSigns(B))
    Bits = Divisor.getBitWidth();
  Type *Narrow = B.getIntNTy(Bits);
  Value *Multiple = B.CreateMul(B.CreateTrunc(Q.Result, Narrow),
                                B.getInt(Divisor.trunc(Bits)));
  return B.CreateIntCast(
      B.CreateSub(B.CreateTrunc(Q.Dividend, Narrow), Multiple),
      Q.Dividend->getType(), Signed);
}

/// libgcc's division loops are shorter than a kernel, except the narrow ones.
static bool isWorthExpanding(const Instruction &Division, Goal Aim) {
  unsigned Bits = Division.getType()->getIntegerBitWidth();
  return Aim == Goal::Speed || Bits <= (Aim == Goal::Size ? 16 : 8);
}

static void expandBlock(BasicBlock &Block, Goal Aim,
                        SmallVectorImpl<Instruction *> &Left) {
  // A division and its remainder share the quotient.
  std::map<std::tuple<Value *, Value *, bool>, Quotient> Quotients;
  SmallVector<WithOverflowInst *> Checked;
  SmallVector<Instruction *> Replaced;
  for (Instruction &I : Block) {
    if (auto *Op = dyn_cast<WithOverflowInst>(&I);
        Op && Op->getBinaryOp() == Instruction::Mul &&
        isExpandable(Op->getLHS()->getType()))
      Checked.push_back(Op);
    if (!I.isIntDivRem() || !isExpandable(I.getType()) ||
        !isa<ConstantInt>(I.getOperand(1)) || isa<Constant>(I.getOperand(0)))
      continue;
    const APInt &Divisor = cast<ConstantInt>(I.getOperand(1))->getValue();
    bool Signed =
        is_contained({Instruction::SDiv, Instruction::SRem}, I.getOpcode());
    if (Divisor.isZero() || (Signed ? Divisor.abs() : Divisor).isPowerOf2())
      continue;
    if (!isWorthExpanding(I, Aim)) {
      Left.push_back(&I);
      continue;
    }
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
  for (WithOverflowInst *I : Checked)
    expandChecked(*I);
}

SmallVector<Instruction *> karat::expandIntoProducts(Function &F, Goal Aim) {
  SmallVector<Instruction *> Left;
  for (BasicBlock &Block : F)
    expandBlock(Block, Aim, Left);
  return Left;
}
