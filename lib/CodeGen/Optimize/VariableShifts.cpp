// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end shifts by a variable one bit at a time. This moves whole bytes
// first, by 32, 16 and 8 bits as the amount says, which leaves at most seven
// turns of the loop.

#include "CodeGen/Marks.h"
#include "CodeGen/Optimize/ByteAssembly.h"
#include "CodeGen/Passes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace karat;

enum class Motion : uint8_t {
  Left,
  Right,
  SignedRight,
  RotateLeft,
  RotateRight
};

static std::optional<Motion> motionOf(const Instruction &I) {
  if (I.isShift())
    return I.getOpcode() == Instruction::Shl ? Motion::Left
           : I.isArithmeticShift()           ? Motion::SignedRight
                                             : Motion::Right;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call ||
      !is_contained({Intrinsic::fshl, Intrinsic::fshr},
                    Call->getIntrinsicID()) ||
      I.getOperand(0) != I.getOperand(1))
    return std::nullopt;
  return Call->getIntrinsicID() == Intrinsic::fshl ? Motion::RotateLeft
                                                   : Motion::RotateRight;
}

static void moveBytes(ByteAssembly &Asm, ArrayRef<std::string> Bytes,
                      unsigned Count, Motion How) {
  if (How >= Motion::RotateLeft)
    return Asm.rotateBytesLeft(
        Bytes, How == Motion::RotateLeft ? Count : Bytes.size() - Count);
  ByteAssembly::Names Order(Bytes);
  if (How == Motion::Left)
    std::reverse(Order.begin(), Order.end());
  for (auto [To, From] : zip(Order, drop_begin(Order, Count)))
    Asm.add("mov", {To, From});
  if (How == Motion::SignedRight)
    Asm.add("lsl", Order.back());
  for (const std::string &Byte : ArrayRef(Order).take_back(Count))
    Asm.add(How == Motion::SignedRight ? "sbc" : "eor", {Byte, Byte});
}

/// \p MayBeSet has the bits of \p Amount that may be set.
static Value *emitShift(IRBuilderBase &B, Value *X, Value *Amount,
                        uint64_t MayBeSet, Motion How) {
  ByteAssembly Asm(B);
  ByteAssembly::Names Bytes = Asm.change(X);
  std::string Count = Asm.change(Amount, "d").front();
  auto Label = [](unsigned Number) {
    return ".Lshift${:uid}_" + utostr(Number);
  };
  for (unsigned Bit = Log2_32(8 * Bytes.size()); --Bit >= 3;) {
    if (!(MayBeSet >> Bit & 1))
      continue;
    Asm.add("sbrs", {Count, utostr(Bit)});
    Asm.add("rjmp", Label(Bit));
    moveBytes(Asm, Bytes, 1U << (Bit - 3), How);
    Asm.add(Label(Bit) + ":");
  }
  if (!(MayBeSet & 7))
    return Asm.finish();
  Asm.add("andi", {Count, "7"});
  Asm.add("breq", Label(0));
  Asm.add(Label(1) + ":");
  if (How >= Motion::RotateLeft)
    Asm.rotateBit(Bytes, How == Motion::RotateLeft);
  else if (How == Motion::Left)
    Asm.shiftLeft(Bytes);
  else
    Asm.shiftRight(Bytes, How == Motion::Right ? "lsr" : "asr");
  Asm.add("dec", Count);
  Asm.add("brne", Label(1));
  Asm.add(Label(0) + ":");
  return Asm.finish();
}

/// libgcc's helpers for 64 bits move bytes first too.
static Value *callLibgcc(IRBuilderBase &B, Value *X, Value *Amount,
                         Motion How) {
  FunctionCallee Helper = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      How == Motion::Left    ? "__ashldi3"
      : How == Motion::Right ? "__lshrdi3"
                             : "__ashrdi3",
      X->getType(), X->getType(), Amount->getType());
  CallInst *Call = B.CreateCall(Helper, {X, Amount});
  Call->setDoesNotAccessMemory();
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::WillReturn);
  return Call;
}

static void lowerShift(Instruction &I, Motion How) {
  const Function &F = *I.getFunction();
  const unsigned Bits = I.getType()->getIntegerBitWidth();
  Value *Amount = I.getOperand(How >= Motion::RotateLeft ? 2 : 1);
  if (isa<ConstantInt>(Amount) || !is_contained({16U, 32U, 64U}, Bits))
    return;
  uint64_t MayBeSet =
      computeKnownBits(Amount, F.getDataLayout()).getMaxValue().getZExtValue() %
      Bits;
  bool InLibgcc = Bits == 64 && How < Motion::RotateLeft && F.hasOptSize() &&
                  F.getParent()->getModuleFlag(AVRLibcFlag);
  // The back end's loop is the smallest, and it makes a rotation two shifts.
  if (!InLibgcc && How < Motion::RotateLeft &&
      (F.hasMinSize() || (Bits == 16 && (F.hasOptSize() || MayBeSet < 8))))
    return;
  IRBuilder<> B(&I);
  Amount = B.CreateTrunc(Amount, B.getInt8Ty());
  replace(I, InLibgcc ? callLibgcc(B, I.getOperand(0), Amount, How)
                      : emitShift(B, I.getOperand(0), Amount, MayBeSet, How));
}

void karat::lowerVariableShifts(Module &M, const BackEnd &AVR) {
  for (Function &F : M)
    if (mayOptimize(F, AVR, "variable-shifts") &&
        hasAllRegisters(F, AVR.Target))
      for (Instruction *I : instructionsOf<Instruction>(F))
        if (std::optional<Motion> How = motionOf(*I);
            How && I->getType()->isIntegerTy())
          lowerShift(*I, *How);
}
