// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end takes a branch to turn a comparison into a number, and to choose
// between two constants. Source with no branch comes to both: `a < b` as a
// carry, or `-bit & 0x1b`. This makes them from the carry flag instead.
//
//     %m = sext (icmp ult i16 %a, %b) to i8     cp  a0, b0
//                                               cpc a1, b1
//                                               sbc m, m
//
// It runs at every level, since the time of such code must not depend on its
// data. Lower/Masks.h keeps the optimizer from making other selections.

#include "CodeGen/Optimize/ByteAssembly.h"
#include "CodeGen/Passes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace karat;
using namespace PatternMatch;

namespace {

/// A byte that is all ones if a condition holds, or if Inverted, if it fails.
struct Mask {
  Value *Byte;
  bool Inverted = false;

  Value *get(IRBuilderBase &B) const {
    return Inverted ? B.CreateNot(Byte) : Byte;
  }
};

} // namespace

static Value *pieceOf(IRBuilderBase &B, Value *V, unsigned From,
                      unsigned Bits) {
  return B.CreateTrunc(From ? B.CreateLShr(V, From) : V, B.getIntNTy(Bits));
}

/// Whether \p X < \p Y + \p Borrow, where that is a mask or null.
static Value *below(IRBuilderBase &B, Value *X, Value *Y,
                    Value *Borrow = nullptr) {
  // More would not fit the registers of an unoptimized function.
  constexpr unsigned MaxBits = 32;
  if (unsigned Bits = X->getType()->getIntegerBitWidth(); Bits > MaxBits)
    return below(
        B, pieceOf(B, X, MaxBits, Bits - MaxBits),
        pieceOf(B, Y, MaxBits, Bits - MaxBits),
        below(B, pieceOf(B, X, 0, MaxBits), pieceOf(B, Y, 0, MaxBits), Borrow));
  ByteAssembly Asm(B);
  std::string Result = Borrow ? Asm.change(Borrow).front() : Asm.writeByte();
  if (Borrow)
    Asm.add("lsl", Result);
  ByteAssembly::Names Left = Asm.read(X), Right = Asm.read(Y);
  for (auto [Index, L, R] : enumerate(Left, Right))
    Asm.add(Index || Borrow ? "cpc" : "cp", {L, R});
  Asm.add("sbc", {Result, Result});
  return Asm.finish();
}

static Mask compare(IRBuilderBase &B, ICmpInst::Predicate Relation, Value *X,
                    Value *Y) {
  unsigned Bits =
      X->getType()->isPointerTy() ? 16 : X->getType()->getIntegerBitWidth();
  Bits = Bits <= 8 ? 8 : alignTo(Bits, 16);
  for (Value **V : {&X, &Y})
    *V = (*V)->getType()->isPointerTy()
             ? B.CreatePtrToInt(*V, B.getInt16Ty())
             : B.CreateIntCast(*V, B.getIntNTy(Bits),
                               ICmpInst::isSigned(Relation));
  if (const APInt *C = nullptr; match(Y, m_APInt(C)))
    if (bool IfNegative = false; isSignBitCheck(Relation, *C, IfNegative))
      return {B.CreateAShr(pieceOf(B, X, Bits - 8, 8), 7), !IfNegative};
  if (ICmpInst::isEquality(Relation)) {
    Value *Differs = match(Y, m_Zero()) ? X : B.CreateSub(X, Y), *Any = nullptr;
    for (unsigned At = 0; At < Bits; At += 8)
      Any = Any ? B.CreateOr(Any, pieceOf(B, Differs, At, 8))
                : pieceOf(B, Differs, 0, 8);
    return {below(B, B.getInt8(0), Any), Relation == ICmpInst::ICMP_EQ};
  }
  if (ICmpInst::isSigned(Relation))
    for (Value **V : {&X, &Y})
      *V = B.CreateXor(*V, APInt::getSignMask(Bits));
  if (ICmpInst::isGT(Relation) || ICmpInst::isLE(Relation))
    std::swap(X, Y);
  return {below(B, X, Y), ICmpInst::isNonStrictPredicate(Relation)};
}

/// Whether the back end would branch to put \p Condition into a register.
static bool comesFromComparison(const Value *Condition, unsigned Depth = 8) {
  const auto *I = dyn_cast<Instruction>(Condition);
  if (!I || !I->getType()->isIntegerTy(1) || !Depth)
    return false;
  return isa<ICmpInst>(I) || ((I->isBitwiseLogicOp() || isa<FreezeInst>(I)) &&
                              any_of(I->operands(), [&](Value *V) {
                                return comesFromComparison(V, Depth - 1);
                              }));
}

/// Emitted where the condition is, and only once.
static Mask maskOf(Value *Condition, IRBuilderBase &Use,
                   DenseMap<Value *, Mask> &Known) {
  if (!comesFromComparison(Condition))
    return {Use.CreateSExt(Condition, Use.getInt8Ty())};
  if (auto Found = Known.find(Condition); Found != Known.end())
    return Found->second;
  auto *I = cast<Instruction>(Condition);
  IRBuilder<> B(I);
  Mask Made;
  if (auto *Compare = dyn_cast<ICmpInst>(I))
    Made =
        compare(B, Compare->getPredicate(), I->getOperand(0), I->getOperand(1));
  else if (Made = maskOf(I->getOperand(0), B, Known); isa<BinaryOperator>(I)) {
    Value *Left = Made.get(B);
    Made = {B.CreateBinOp(Instruction::BinaryOps(I->getOpcode()), Left,
                          maskOf(I->getOperand(1), B, Known).get(B))};
  }
  return Known[Condition] = Made;
}

/// \p Byte in each byte of \p T, behind assembly that the back end cannot take
/// for a comparison again.
static Value *spread(IRBuilderBase &B, Value *Byte, Type *T) {
  const unsigned Bits = T->getIntegerBitWidth();
  if (Bits <= 8)
    return B.CreateTrunc(Byte, T);
  ByteAssembly Asm(B);
  ByteAssembly::Names Halves = Asm.change(B.CreateZExt(Byte, B.getInt16Ty()));
  Asm.add("mov", {Halves[1], Halves[0]});
  Value *Pair = B.CreateZExtOrTrunc(Asm.finish(), T), *All = Pair;
  for (unsigned At = 16; At < Bits; At += 16)
    All = B.CreateOr(All, B.CreateShl(Pair, At));
  return All;
}

static Value *choose(IRBuilderBase &B, Mask M, APInt IfSet, APInt IfClear) {
  if (M.Inverted)
    std::swap(IfSet, IfClear);
  Type *T = B.getIntNTy(IfSet.getBitWidth());
  if ((IfSet | IfClear).getActiveBits() <= 8 && IfSet.getBitWidth() > 8)
    return B.CreateZExt(choose(B, {M.Byte}, IfSet.trunc(8), IfClear.trunc(8)),
                        T);
  Value *Wide = spread(B, M.Byte, T), *Base = B.getInt(IfClear);
  return IfSet.isAllOnes()
             ? B.CreateOr(Wide, Base)
             : B.CreateAdd(B.CreateAnd(Wide, IfSet - IfClear), Base);
}

void karat::makeValuesBranchFree(Module &M, const BackEnd &) {
  if (repairsOnly())
    return;
  DenseMap<Value *, Mask> Known;
  SmallVector<WeakTrackingVH> Dead;
  for (Instruction *I : instructionsOf<Instruction>(M)) {
    IRBuilder<> B(I);
    Value *Condition = nullptr;
    const APInt *IfSet = nullptr, *IfClear = nullptr;
    const unsigned Bits =
        I->getType()->isIntegerTy() ? I->getType()->getIntegerBitWidth() : 0;
    if (Bits > 1 && match(I, m_Select(m_Value(Condition), m_APInt(IfSet),
                                      m_APInt(IfClear)))) {
      I->replaceAllUsesWith(
          choose(B, maskOf(Condition, B, Known), *IfSet, *IfClear));
      Dead.push_back(I);
    } else if (match(I, m_ZExtOrSExt(m_Value(Condition))) &&
               comesFromComparison(Condition)) {
      I->replaceAllUsesWith(
          choose(B, maskOf(Condition, B, Known),
                 isa<SExtInst>(I) ? APInt::getAllOnes(Bits) : APInt(Bits, 1),
                 APInt(Bits, 0)));
      Dead.push_back(I);
    } else if (Value *Bit = nullptr;
               Bits > 8 && match(I, m_Neg(m_Value(Bit))) &&
               computeKnownBits(Bit, M.getDataLayout()).countMaxActiveBits() ==
                   1) {
      I->replaceAllUsesWith(
          spread(B, B.CreateNeg(pieceOf(B, Bit, 0, 8)), I->getType()));
      Dead.push_back(I);
    } else if (isa<ReturnInst>(I) ||
               (isa<CallInst>(I) && !isa<IntrinsicInst>(I))) {
      for (Use &Passed : I->operands())
        if (comesFromComparison(Passed)) {
          Dead.emplace_back(Passed);
          Passed =
              B.CreateTrunc(maskOf(Passed, B, Known).get(B), B.getInt1Ty());
        }
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
}
