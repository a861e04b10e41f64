// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end may split a comparison of more than 32 bits into parts. It turns
// each `part > C` into `part >= C + 1`, even where C is the largest value and
// C + 1 wraps:
//
//   %over = icmp ugt i64 %x, 0x7fffffffff   ; the low part is "> 0xffffffff"
//
// This hides two bytes of each such constant part behind an empty piece of
// assembly, so that the back end compares it as a variable.

#include "CodeGen/Passes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/KnownBits.h"

using namespace karat;
using namespace llvm;

constexpr unsigned PartBits = 32, PairBits = 16;

/// The places of the parts of \p V that are known to be the largest possible.
/// The back end also compares with a constant less one, for `>=`.
static SmallVector<unsigned> largestParts(const Value *V, bool Signed,
                                          const DataLayout &DL) {
  KnownBits Known = computeKnownBits(V, DL);
  unsigned Width = PowerOf2Ceil(Known.getBitWidth());
  Known = Signed ? Known.sext(Width) : Known.zext(Width);
  SmallVector<APInt, 2> Ones = {Known.One};
  if (Known.isConstant() && !Known.isZero())
    Ones.push_back(Known.One - 1);
  SmallVector<unsigned> Places;
  for (unsigned At = 0; At < V->getType()->getIntegerBitWidth(); At += PartBits)
    if (any_of(Ones, [&](const APInt &Each) {
          APInt Part = Each.extractBits(PartBits, At);
          return Signed && At + PartBits == Width ? Part.isMaxSignedValue()
                                                  : Part.isAllOnes();
        }))
      Places.push_back(At);
  return Places;
}

static void hideLargestParts(Use &Operand, bool Signed) {
  auto *User = cast<Instruction>(Operand.getUser());
  IRBuilder<> B(User);
  Type *T = Operand->getType(), *Pair = B.getIntNTy(PairBits);
  InlineAsm *Identity = InlineAsm::get(FunctionType::get(Pair, Pair, false), "",
                                       "=r,0", /*hasSideEffects=*/false);
  // The xor adds a zero that the back end cannot see.
  for (unsigned At : largestParts(Operand, Signed, User->getDataLayout())) {
    Value *Zero = B.CreateCall(Identity, ConstantInt::get(Pair, 0));
    Operand = B.CreateXor(Operand, B.CreateShl(B.CreateZExt(Zero, T), At));
  }
}

/// These are never split into an ordered comparison of parts.
static bool isSafe(const ICmpInst &Compare) {
  bool IfNegative = false;
  const auto *C = dyn_cast<ConstantInt>(Compare.getOperand(1));
  return Compare.isEquality() ||
         (C &&
          isSignBitCheck(Compare.getPredicate(), C->getValue(), IfNegative));
}

/// Whether \p I orders its operands as signed numbers, if it orders them.
static std::optional<bool> ordersSigned(const Instruction &I) {
  if (const auto *Compare = dyn_cast<ICmpInst>(&I);
      Compare && !isSafe(*Compare))
    return Compare->isSigned();
  if (const auto *Extreme = dyn_cast<MinMaxIntrinsic>(&I))
    return Extreme->isSigned();
  if (const auto *ThreeWay = dyn_cast<CmpIntrinsic>(&I))
    return ThreeWay->isSigned();
  if (const auto *Arithmetic = dyn_cast<SaturatingInst>(&I))
    return Arithmetic->isSigned();
  return std::nullopt;
}

void karat::repairWideComparisons(Function &F, const BackEnd &) {
  for (Instruction *I : instructionsOf<Instruction>(F)) {
    std::optional<bool> Signed = ordersSigned(*I);
    if (!Signed)
      continue;
    Type *T = I->getOperand(0)->getType();
    if (T->isIntegerTy() && T->getIntegerBitWidth() > PartBits)
      for (unsigned Side : {0, 1})
        hideLargestParts(I->getOperandUse(Side), *Signed);
  }
}
