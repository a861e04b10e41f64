// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Radix.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace karat::limbs;
using namespace llvm::PatternMatch;

static bool masks(const Value &V, unsigned Bits) {
  const APInt *Mask = nullptr;
  return match(&V, m_And(m_Value(), m_APInt(Mask))) && Mask->isMask() &&
         Mask->countr_one() == Bits;
}

static bool isMasked(const Value &V, unsigned Bits) {
  return any_of(V.users(), [&](const User *U) {
    return isa<TruncInst>(U) ? isMasked(*U, Bits) : masks(*U, Bits);
  });
}

unsigned karat::limbs::splitsAt(const Instruction &I) {
  constexpr unsigned MinBits = 8, MaxBits = 63, MaxDistance = 16;
  Instruction *Sum = nullptr;
  uint64_t Bits = 0;
  if (!match(&I, m_Shr(m_Instruction(Sum), m_ConstantInt(Bits))) ||
      Bits < MinBits || Bits > MaxBits)
    return 0;
  // A reduction drops those bits, but masks its quotient just before.
  auto Before = make_range(I.getReverseIterator(), I.getParent()->rend());
  unsigned Left = MaxDistance;
  for (const Instruction &Other : Before)
    if (masks(Other, Bits))
      return Bits;
    else if (!--Left)
      break;
  return isMasked(*Sum, Bits) ? Bits : 0;
}

bool karat::limbs::hasSignedFactor(const Instruction &I) {
  return match(&I, m_c_Mul(m_SExt(m_Value()), m_Value()));
}

SmallVector<Radix, 2> karat::limbs::guessRadices(const Loop &L) {
  unsigned Bits = 0, LoadedBits = UINT_MAX;
  bool IsSigned = false;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      Bits = Bits ? Bits : splitsAt(I);
      IsSigned |= (I.isArithmeticShift() && splitsAt(I)) || hasSignedFactor(I);
    }
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      if (isa<LoadInst>(I) && I.getType()->getScalarSizeInBits() > Bits &&
          !L.isLoopInvariant(I.getOperand(0)))
        LoadedBits = std::min(LoadedBits, I.getType()->getScalarSizeInBits());

  // A split at the edge of a byte may be that of a whole limb into halves.
  SmallVector<Radix, 2> Radices;
  if (Bits % 8 == 0)
    Radices.emplace_back();
  if (Bits && is_contained({16U, 32U, 64U}, LoadedBits))
    Radices.push_back({LoadedBits / 8, Bits, IsSigned});
  if (Radices.empty())
    Radices.emplace_back();
  return Radices;
}
