// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/DivisionChoice.h"
#include "Lower/StockHelpers.h"
#include "MatchScalar/Formula.h"
#include "MatchScalar/Prepare.h"
#include "Support/Tuning.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace karat;
using namespace llvm;
using namespace karat::tuning;

namespace {

/// The divisions that call one helper.
struct Callers {
  /// Those by a constant that could stay, and what each would gain as a product
  /// if its kernel were free.
  SmallVector<std::pair<const Instruction *, int64_t>> Gains;
  unsigned KernelBytes = 0;
  /// Some division calls the helper in any case.
  bool NeedHelper = false;
};

} // namespace

static void weigh(const Instruction &I, const StockHelper &Helper,
                  uint64_t CycleWorth, Callers &Into) {
  const unsigned Bytes = bytesFor(
      std::min(ComputeMaxSignificantBits(I.getOperand(0), I.getDataLayout()),
               I.getType()->getIntegerBitWidth()));
  const unsigned Products = Bytes * Bytes,
                 Cycles = CyclesPerByteProduct * Products;
  Into.KernelBytes = std::max(Into.KernelBytes, FlashPerByteProduct * Products);
  Into.Gains.emplace_back(
      &I, (int64_t{Helper.Cycles} - Cycles) * int64_t(CycleWorth) -
              int64_t{DivisionGlueBytes} * Bytes * BytePrice);
}

DenseSet<const Instruction *>
karat::divisionsToKeep(ArrayRef<Function *> Functions,
                       FunctionAnalysisManager &FAM, const KernelPool &Pool) {
  DenseMap<const StockHelper *, Callers> ByHelper;
  for (Function *F : Functions)
    for (const Instruction &I : instructions(F)) {
      if (!I.isIntDivRem() || !I.getType()->isIntegerTy())
        continue;
      const unsigned Bits = I.getType()->getIntegerBitWidth();
      const StockHelper &Helper = stockDivision(*F->getParent(), Bits);
      const Goal Aim = Pool.aimOf(*F);
      if (!isa<Constant>(I.getOperand(1)))
        ByHelper[&Helper].NeedHelper = true;
      else if (dividesByReciprocal(I) && Aim != Goal::Speed &&
               Bits > (Aim == Goal::Size ? 16 : 8))
        weigh(I, Helper,
              cyclePrice(Aim, frequency(I, FAM.getResult<LoopAnalysis>(*F))),
              ByHelper[&Helper]);
    }

  DenseSet<const Instruction *> Kept;
  for (const auto &[Helper, Group] : ByHelper) {
    // None of them, those that gain, or all, which displaces the helper.
    int64_t Some = -int64_t{Group.KernelBytes} * BytePrice,
            All = Some + (Group.NeedHelper ? 0 : Helper->Bytes * BytePrice);
    for (int64_t Gain : make_second_range(Group.Gains)) {
      Some += std::max<int64_t>(Gain, 0);
      All += Gain;
    }
    if (All <= std::max<int64_t>(Some, 0))
      for (auto [I, Gain] : Group.Gains)
        if (Some <= 0 || Gain <= 0)
          Kept.insert(I);
  }
  return Kept;
}
