// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// avr-gcc's __builtin_avr_delay_cycles, on which _delay_ms and _delay_us rest.
// It is an ordinary call until the optimizer has made its argument a constant.
// Then it becomes a loop and some padding that take exactly so many cycles.

#include "CodeGen/Passes.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/FormatVariadic.h"

using namespace karat;
using namespace llvm;

/// Counts down operands 0 to \p Bytes - 1, lowest first. A round takes
/// \p Bytes + 2 cycles, and the last one less.
static std::string countDown(unsigned Bytes) {
  std::string Text = ".Ldelay${:uid}:\n\tsubi $0, 1\n\t";
  for (unsigned Byte = 1; Byte < Bytes; ++Byte)
    Text += formatv("sbci ${0}, 0\n\t", Byte);
  return Text;
}

/// Emits \p Text, which gets \p Bytes registers that start as \p Inputs.
static void emitAssembly(IRBuilderBase &B, StringRef Text, unsigned Bytes,
                         ArrayRef<Value *> Inputs) {
  std::string Constraints;
  for (unsigned Byte = 0; Byte < Bytes; ++Byte)
    Constraints += "=d,";
  for (size_t Byte = 0; Byte < Inputs.size(); ++Byte)
    Constraints += std::to_string(Byte) + ",";
  SmallVector<Type *> Types(Bytes, B.getInt8Ty());
  Type *Result = Bytes > 1 ? StructType::get(B.getContext(), Types)
                 : Bytes   ? Types[0]
                           : B.getVoidTy();
  Types.resize(Inputs.size());
  B.CreateCall(InlineAsm::get(FunctionType::get(Result, Types, false), Text,
                              Constraints + "~{sreg},~{memory}",
                              /*hasSideEffects=*/true),
               Inputs);
}

static void emitExactDelay(IRBuilderBase &B, uint64_t Cycles) {
  // Up to here, padding alone is no longer than a loop.
  constexpr uint64_t MaxPadding = 5;
  std::string Text;
  unsigned Bytes = 0;
  if (Cycles > MaxPadding) {
    // With its set-up, a loop of n rounds takes n * (Bytes + 2) + Bytes - 1.
    auto Rounds = [&] { return (Cycles + 1 - Bytes) / (Bytes + 2); };
    for (Bytes = 1; Rounds() > uint64_t{1} << 8 * Bytes;)
      ++Bytes;
    for (unsigned Byte = 0; Byte < Bytes; ++Byte)
      Text += formatv("ldi ${0}, {1}\n\t", Byte, Rounds() >> 8 * Byte & 0xff);
    Text += countDown(Bytes) + "brne .Ldelay${:uid}\n\t";
    Cycles -= Rounds() * (Bytes + 2) + Bytes - 1;
  }
  for (; Cycles >= 2; Cycles -= 2)
    Text += "rjmp .+0\n\t";
  if (Cycles)
    Text += "nop";
  emitAssembly(B, StringRef(Text).rtrim(), Bytes, {});
}

/// Takes at least \p Cycles, in rounds of eight.
static void emitVariableDelay(IRBuilderBase &B, Value *Cycles) {
  constexpr unsigned Bytes = 4, RoundShift = 3;
  Value *Rounds =
      B.CreateLShr(B.CreateZExtOrTrunc(Cycles, B.getInt32Ty()), RoundShift);
  SmallVector<Value *> Inputs;
  for (unsigned Byte = 0; Byte < Bytes; ++Byte)
    Inputs.push_back(
        B.CreateTrunc(B.CreateLShr(Rounds, 8 * Byte), B.getInt8Ty()));
  emitAssembly(B, countDown(Bytes) + "rjmp .+0\n\tbrcc .Ldelay${:uid}", Bytes,
               Inputs);
}

void karat::expandDelayCycles(Module &M, const BackEnd &) {
  Function *Builtin = M.getFunction("__builtin_avr_delay_cycles");
  if (!Builtin || !Builtin->isDeclaration())
    return;
  for (CallInst *Call : instructionsOf<CallInst>(M)) {
    if (Call->getCalledOperand() != Builtin || Call->arg_size() != 1 ||
        !Call->use_empty())
      continue;
    IRBuilder<> B(Call);
    Value *Cycles = Call->getArgOperand(0);
    if (const auto *Known = dyn_cast<ConstantInt>(Cycles)) {
      emitExactDelay(B, Known->getLimitedValue(UINT32_MAX));
    } else {
      M.getContext().diagnose(DiagnosticInfoUnsupported(
          *Call->getFunction(),
          "this delay is not a constant, so it will be longer than asked for; "
          "repeat a constant delay in a loop instead",
          Call->getDebugLoc(), DS_Warning));
      emitVariableDelay(B, Cycles);
    }
    Call->eraseFromParent();
  }
}
