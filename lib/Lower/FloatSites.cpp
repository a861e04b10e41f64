// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Multiplications of floats. Each becomes a call of a routine for its constant,
// for squares, or for any operands.

#include "Lower/Remarks.h"
#include "Lower/Rewrites.h"
#include "Lower/Sites.h"
#include "Lower/StockHelpers.h"
#include "Routines/FloatMultiply.h"
#include "Support/Tuning.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace karat;
using namespace llvm;

namespace {

/// A constant factor's bits, or one of these, which are no normal numbers.
enum Form : uint32_t { General, Square };

/// The sites of one form on one device.
struct Group {
  SmallVector<Instruction *> Sites;
  /// What a cycle less in their routine is worth.
  uint64_t CycleWorth = 0;
  bool WantsSpeed = false;
};

using Groups = SmallVector<std::pair<uint32_t, Group>, 0>;

} // namespace

constexpr StringLiteral Subject = "float multiplication";

static bool multipliesFloats(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return I.getType()->isFloatTy() &&
         (I.getOpcode() == Instruction::FMul ||
          (Call && Call->getIntrinsicID() == Intrinsic::fmuladd));
}

/// The factors of \p I, a constant last.
static std::pair<Value *, Value *> factorsOf(const Instruction &I) {
  bool Swap = isa<Constant>(I.getOperand(0));
  return {I.getOperand(Swap), I.getOperand(!Swap)};
}

static uint32_t formOf(const Instruction &I) {
  auto [X, Y] = factorsOf(I);
  if (auto *C = dyn_cast<ConstantFP>(Y); C && C->getValue().isNormal())
    return C->getValue().bitcastToAPInt().getZExtValue();
  return X == Y ? Square : General;
}

/// Whether the routine \p Own, which takes \p Bytes more flash, pays.
static bool isWorthItsFlash(const Group &G, const Kernel &Own,
                            const Kernel &Shared, unsigned Bytes) {
  constexpr unsigned ConstantBytes = 8, ConstantCycles = 4;
  const uint64_t Before = Shared.Price.Cycles + ConstantCycles,
                 Saved = Before - std::min(Before, Own.Price.Cycles);
  return (G.WantsSpeed &&
          100 * Saved >= tuning::MinFloatGainPercent * Before) ||
         Saved * G.CycleWorth +
                 G.Sites.size() * ConstantBytes * tuning::BytePrice >=
             uint64_t{Bytes} * tuning::BytePrice;
}

static void replaceByCall(Instruction &I, const FloatRoutine &Routine,
                          bool TakesBoth, KernelPool &Pool) {
  IRBuilder<> B(&I);
  auto [X, Y] = factorsOf(I);
  SmallVector<Value *, 2> Arguments{X, Y};
  Arguments.resize(1 + TakesBoth);
  auto *Type = FunctionType::get(
      I.getType(), SmallVector<llvm::Type *, 2>(Arguments.size(), I.getType()),
      false);
  CallInst *Call = B.CreateCall(
      Type, &Pool.routineFor(Routine.Body, Type, *I.getFunction()), Arguments);
  Call->setDoesNotAccessMemory();
  Call->setTailCall();
  Call->addFnAttr(Attribute::WillReturn);

  const Cost &Price = Routine.Body->Price;
  remarkJoined(
      I, Subject,
      (Routine.Body->Algorithm + ", about " + Twine(Price.Cycles) +
       " cycles for ordinary operands, " + Twine(Price.Bytes) + " bytes")
          .str(),
      Routine.Mantissas ? "tested, with the product of the mantissas proved"
                        : "tested",
      {&*Routine.Body});
  I.replaceAllUsesWith(
      isa<IntrinsicInst>(I) ? B.CreateFAdd(Call, I.getOperand(2)) : Call);
  I.eraseFromParent();
}

/// \p All are in functions for one device.
static Error lowerGroups(const Groups &All, KernelPool &Pool) {
  const Function &Caller = *All.front().second.Sites.front()->getFunction();
  const Device Chip = cantFail(Pool.deviceOf(Caller));
  auto Source = [&](const Contract &Spec) -> Expected<Kernel> {
    Expected<const ProvedKernel &> K = Pool.get(Spec, Caller);
    return K ? Expected<Kernel>(*K) : K.takeError();
  };
  Expected<FloatRoutine> Shared = floatProduct(Chip.Processor, Source);
  if (!Shared)
    return Shared.takeError();
  const unsigned SharedBytes = Shared->Body->Price.Bytes;
  if (SharedBytes > Pool.flashLeft().value_or(~0U))
    return createStringError("the flash budget is spent");
  Pool.spend(SharedBytes);

  unsigned Room = std::min(
      Pool.flashLeft().value_or(~0U),
      Chip.FlashBytes ? Chip.FlashBytes / tuning::FloatShareOfFlash : ~0U);
  for (const auto &[Which, G] : All) {
    std::optional<FloatRoutine> Own;
    if (Which != General)
      Own = expectedToOptional(Which == Square
                                   ? floatSquare(*Shared, Source)
                                   : floatMultiple(Which, *Shared, Source));
    const unsigned Bytes = Own ? Own->Body->Price.Bytes - SharedBytes : 0;
    if (Own && Bytes <= Room &&
        isWorthItsFlash(G, *Own->Body, *Shared->Body, Bytes)) {
      Room -= Bytes;
      Pool.spend(Bytes);
    } else {
      Own.reset();
    }
    for (Instruction *I : G.Sites)
      if (mayRewrite(Rewrite::Float, *I, Pool.options()))
        replaceByCall(*I, Own.value_or(*Shared), !Own, Pool);
  }
  return Error::success();
}

static Error checkFunction(const Function &F, KernelPool &Pool) {
  if (Pool.aimOf(F) == Goal::Smallest && usesLibgcc(*F.getParent()))
    return createStringError("avr-libc's helper is smaller");
  return Pool.deviceOf(F).takeError();
}

void karat::lowerFloats(ArrayRef<Function *> Functions,
                        FunctionAnalysisManager &FAM, KernelPool &Pool) {
  MapVector<StringRef, MapVector<uint32_t, Group>> ByDevice;
  for (Function *F : Functions)
    for (Instruction &I :
         make_filter_range(instructions(F), multipliesFloats)) {
      if (Error E = checkFunction(*F, Pool)) {
        remarkMissed(I, Subject, toString(std::move(E)));
        continue;
      }
      Group &G = ByDevice[Pool.deviceName(*F)][formOf(I)];
      G.Sites.push_back(&I);
      G.CycleWorth += cyclePrice(Pool.aimOf(*F),
                                 frequency(I, FAM.getResult<LoopAnalysis>(*F)));
      G.WantsSpeed |= Pool.aimOf(*F) == Goal::Speed;
    }
  for (auto &Unsorted : make_second_range(ByDevice)) {
    // The groups that run most get the room for routines of their own.
    Groups All = Unsorted.takeVector();
    sort(All, [](const auto &A, const auto &B) {
      return std::tie(A.second.CycleWorth, A.first) >
             std::tie(B.second.CycleWorth, B.first);
    });
    handleAllErrors(lowerGroups(All, Pool), [&](const StringError &E) {
      for (const Group &G : make_second_range(All))
        for (Instruction *I : G.Sites)
          remarkMissed(*I, Subject, E.getMessage());
    });
  }
}
