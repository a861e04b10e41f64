// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchScalar/InPlaceAccess.h"

#include "llvm/Analysis/AliasAnalysis.h"

using namespace karat;
using namespace llvm;

/// Kernels use `ld` and `st`, in any order and perhaps repeatedly.
template <typename Access> static bool isPlain(const Access *I) {
  return I && I->isSimple() && I->getPointerAddressSpace() == 0 &&
         getLoadStoreType(I)->getIntegerBitWidth() % 8 == 0;
}

/// Without type information: storing over an operand may change its type.
template <typename Access> static MemoryLocation placeOf(const Access *I) {
  return MemoryLocation::get(I).getWithoutAATags();
}

static StoreInst *findStore(const Formula &F) {
  Instruction *Result = F.Root;
  if (Result->hasOneUse() && isa<TruncInst>(Result->user_back()))
    Result = Result->user_back();
  if (!Result->hasOneUse())
    return nullptr;
  auto *Store = dyn_cast<StoreInst>(Result->user_back());
  if (!isPlain(Store) || Store->getParent() != F.Root->getParent())
    return nullptr;
  // A kernel extends its result by the sign of the whole sum.
  bool Extends = F.Fits && (!F.MayBeNegative || F.Above == Extension::Sign);
  return Result->getType()->getIntegerBitWidth() <= F.Bits || Extends ? Store
                                                                      : nullptr;
}

static OperandAccess findLoad(const IRNumber &N, const Instruction &Use,
                              AAResults &AA) {
  auto *Load = dyn_cast<LoadInst>(N.source());
  if (!isPlain(Load) || Load->getType()->getIntegerBitWidth() < N.Bits)
    return {};
  return {Load,
          Load->getParent() == Use.getParent() &&
              !AA.canInstructionRangeModRef(*Load, *Use.getPrevNode(),
                                            placeOf(Load), ModRefInfo::Mod)};
}

MemoryAccesses karat::findMemoryAccesses(const Formula &F, AAResults &AA) {
  assert(F.Products.size() == 1 && F.Addends.empty() && "not a lone product");
  MemoryAccesses Found;
  Found.Store = findStore(F);
  const Instruction &Use = Found.Store ? *Found.Store : *F.Root;
  Found.A = findLoad(F.Products[0].A, Use, AA);
  Found.B = findLoad(*F.Products[0].B, Use, AA);
  for (const OperandAccess &Operand : {Found.A, Found.B})
    if (Found.Store && Operand.InPlace)
      Found.MayOverlap |=
          !AA.isNoAlias(placeOf(Found.Store), placeOf(Operand.Load));
  return Found;
}
