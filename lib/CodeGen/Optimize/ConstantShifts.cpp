// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end makes a rotation, or a shift of 64 bits, out of several shifts
// of its parts. This takes the nearest whole number of bytes, which costs only
// moves, and then shifts by single bits in whichever direction is left.

#include "CodeGen/Optimize/ByteAssembly.h"
#include "CodeGen/Passes.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/DemandedBits.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace karat;
using namespace PatternMatch;

static Value *rotateLeft(IRBuilderBase &B, Value *X, unsigned Distance) {
  const unsigned Size = X->getType()->getIntegerBitWidth() / 8;
  ByteAssembly Asm(B);
  ByteAssembly::Names Bytes = Asm.change(X);
  int Steps = int(Distance % 8);
  if (Size == 1 && Steps >= 3 && Steps <= 6) {
    Asm.add("swap", Bytes);
    Steps -= 4;
  } else if (Steps > 4) {
    Steps -= 8;
  }
  Asm.rotateBytesLeft(Bytes, (Distance - Steps) / 8 % Size);
  for (int Step = 0; Step < std::abs(Steps); ++Step)
    Asm.rotateBit(Bytes, Steps > 0);
  return Asm.finish();
}

/// \p Bits bits of \p X from bit \p From on. Below it are zeros, and above it
/// its extension. It takes only moves, as \p From is a multiple of 8.
static Value *window(IRBuilderBase &B, Value *X, int From, unsigned Bits,
                     bool Signed) {
  const int Width = int(X->getType()->getIntegerBitWidth());
  Type *Pair = B.getInt16Ty(), *Wide = B.getIntNTy(Bits);
  auto PairAt = [&](int At) -> Value * {
    if (At < 0 || (At >= Width && !Signed))
      return B.getInt16(0);
    Value *Piece =
        B.CreateTrunc(B.CreateLShr(X, std::min(At, Width - 16)), Pair);
    return At < Width ? Piece : B.CreateAShr(Piece, 15);
  };
  Value *Result = ConstantInt::get(Wide, 0);
  for (unsigned Place = 0; Place < Bits; Place += 16) {
    int At = From + int(Place);
    Value *Piece = At % 16 ? B.CreateOr(B.CreateLShr(PairAt(At - 8), 8),
                                        B.CreateShl(PairAt(At + 8), 8))
                           : PairAt(At);
    Result = B.CreateOr(B.CreateShl(B.CreateZExt(Piece, Wide), Place), Result);
  }
  return Result;
}

/// Only the low \p Demanded bits of the result are used.
static Value *shift(BinaryOperator &I, unsigned Distance, unsigned Demanded) {
  IRBuilder<> B(&I);
  Value *X = I.getOperand(0);
  const bool Left = I.getOpcode() == Instruction::Shl,
             Signed = I.isArithmeticShift();
  const int Significant =
      int(Signed ? ComputeMaxSignificantBits(X, I.getDataLayout())
                 : computeKnownBits(X, I.getDataLayout()).countMaxActiveBits());
  // The bits of X that reach the result, and the steps to the left they need.
  const int Moved = Left ? int(Distance) : -int(Distance),
            Low = std::max(0, -Moved),
            High = std::min(Significant, int(Demanded) - Moved);
  if (Low >= High)
    return nullptr;
  auto Span = [&](int Steps) {
    int First = Low + std::min(0, Steps), End = High + std::max(0, Steps);
    return std::pair((First + 8) / 8 - 1, (End + 7) / 8);
  };
  auto Cost = [&](int Steps) {
    return std::abs(Steps) * (Span(Steps).second - Span(Steps).first);
  };
  const int Up = Moved & 7, Steps = Cost(Up) <= Cost(Up - 8) ? Up : Up - 8;
  const auto [First, End] = Span(Steps);

  // Where the result is cut short, the bytes above End do not matter. Otherwise
  // they are the extension, which the steps do not change.
  const int Start = First & ~1;
  ByteAssembly Asm(B);
  Value *Source =
      window(B, X, 8 * Start, alignTo(8 * (End - Start), 16), Signed);
  ByteAssembly::Names All = Asm.change(Source);
  ArrayRef<std::string> Bytes = ArrayRef(All).slice(First - Start, End - First);
  for (int Step = 0; Step < std::abs(Steps); ++Step)
    Steps > 0 ? Asm.shiftLeft(Bytes)
              : Asm.shiftRight(Bytes, Signed ? "asr" : "lsr");
  return window(B, Asm.finish(), Steps - Moved - 8 * Start, 64, Signed);
}

/// A signed division by a power of two is a sum and a shift. The back end would
/// make the addend with a second shift, where a mask of the sign does.
static void expandSignedHalvings(Function &F, const BackEnd &AVR) {
  for (BinaryOperator *I : instructionsOf<BinaryOperator>(F)) {
    const APInt *Divisor = nullptr;
    if (!I->getType()->isIntegerTy(64) || I->isExact() ||
        !match(I, m_SDiv(m_Value(), m_Power2(Divisor))) ||
        Divisor->isNegative() || !mayOptimize(F, AVR, "constant-shifts"))
      continue;
    IRBuilder<> B(I);
    Value *X = B.CreateFreeze(I->getOperand(0));
    Value *Sign =
        B.CreateAShr(B.CreateTrunc(B.CreateLShr(X, 48), B.getInt16Ty()), 15);
    Value *Addend = B.getInt64(0);
    for (unsigned Place = 0; Place < Divisor->logBase2(); Place += 16)
      Addend = B.CreateOr(
          B.CreateShl(
              B.CreateZExt(
                  B.CreateAnd(Sign, (*Divisor - 1).extractBits(16, Place)),
                  I->getType()),
              Place),
          Addend);
    replace(*I, B.CreateAShr(B.CreateAdd(X, Addend), Divisor->logBase2()));
  }
}

void karat::lowerConstantShifts(Function &F, const BackEnd &AVR) {
  expandSignedHalvings(F, AVR);
  SmallVector<std::pair<Instruction *, unsigned>> Rotations, Shifts;
  for (Instruction &I : instructions(F)) {
    const unsigned Bits =
        I.getType()->isIntegerTy() ? I.getType()->getIntegerBitWidth() : 0;
    Value *X = nullptr;
    uint64_t By = 0;
    if (!is_contained({8U, 16U, 32U, 64U}, Bits))
      continue;
    if (match(&I, m_FShl(m_Value(X), m_Deferred(X), m_ConstantInt(By))))
      Rotations.emplace_back(&I, By % Bits);
    else if (match(&I, m_FShr(m_Value(X), m_Deferred(X), m_ConstantInt(By))))
      Rotations.emplace_back(&I, (Bits - By % Bits) % Bits);
    else if (Bits == 64 && match(&I, m_Shift(m_Value(), m_ConstantInt(By))) &&
             By % 8 && By < Bits - 1 && !F.hasMinSize())
      Shifts.emplace_back(&I, By);
  }
  if ((Rotations.empty() && Shifts.empty()) ||
      !mayOptimize(F, AVR, "constant-shifts") ||
      !hasAllRegisters(F, AVR.Target))
    return;

  AssumptionCache Assumptions(F);
  DominatorTree Dominators(F);
  DemandedBits Demanded(F, Assumptions, Dominators);
  SmallVector<std::pair<Instruction *, Value *>> Made;
  for (auto [I, Distance] : Shifts)
    if (Value *New = shift(*cast<BinaryOperator>(I), Distance,
                           Demanded.getDemandedBits(I).getActiveBits()))
      Made.emplace_back(I, New);
  for (auto [I, Distance] : Rotations)
    if (IRBuilder<> B(I); Distance)
      Made.emplace_back(I, rotateLeft(B, I->getOperand(0), Distance));
  for (auto [Old, New] : Made) {
    // Flags such as `nuw` may have relied on the bits that nothing uses.
    for (User *Next : Old->users())
      cast<Instruction>(Next)->dropPoisonGeneratingFlags();
    replace(*Old, New);
  }
}
