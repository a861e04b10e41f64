// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Radix.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace karat::limbs;
using namespace llvm::PatternMatch;

static bool isMasked(const Value &V, unsigned Bits) {
  return any_of(V.users(), [&](const User *U) {
    const APInt *Mask = nullptr;
    if (isa<TruncInst>(U))
      return isMasked(*U, Bits);
    return match(U, m_And(m_Value(), m_APInt(Mask))) && Mask->isMask(Bits);
  });
}

unsigned karat::limbs::splitsAt(const Instruction &I) {
  constexpr unsigned MinBits = 8, MaxBits = 63;
  Instruction *Sum = nullptr;
  uint64_t Bits = 0;
  return match(&I, m_LShr(m_Instruction(Sum), m_ConstantInt(Bits))) &&
                 Bits >= MinBits && Bits <= MaxBits && isMasked(*Sum, Bits)
             ? Bits
             : 0;
}

SmallVector<Radix, 2> karat::limbs::guessRadices(const Loop &L) {
  unsigned Bits = 0, LoadedBits = UINT_MAX;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      Bits = Bits ? Bits : splitsAt(I);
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
    Radices.push_back({LoadedBits / 8, Bits});
  if (Radices.empty())
    Radices.emplace_back();
  return Radices;
}
