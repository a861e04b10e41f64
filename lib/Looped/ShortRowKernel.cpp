// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A limb's sum is in four registers. Shifting the upper three to the left makes
// the top two the next carry.

#include "Looped/ShortRowKernel.h"
#include "Looped/AnyLengthPass.h"
#include "Looped/Blocks.h"
#include "Looped/ProductInvariants.h"

using namespace karat;
using namespace llvm;

constexpr unsigned Size = ShortRow::LimbBytes;
constexpr unsigned Low = 22, High = Low + Size, Spare = 18, Odd = 28,
                   ZeroReg = 29;

/// The carry comes and goes in Low.
static void emitLimb(Assembler &A, const ShortRowOp &Op, BlockSource Blocks) {
  emitBlock(A, Blocks, inRegisters(Low, 2 * Size),
            {addend(inRegisters(Low, Size)),
             {Operand::memory(RegX, 8 * Size), A.contract().Terms[1].B},
             addend(Operand::memory(RegZ, 8 * Size))},
            regMask(Spare, 2), ZeroReg);
  for (unsigned Bit = Op.Bits; Bit < 8 * Size; ++Bit)
    for (unsigned Reg : {Low + 1, High, High + 1})
      A.op(Reg < High ? Opcode::Add : Opcode::Adc, Reg, Reg);
  for (unsigned Bit = Op.Bits; Bit < 8 * Size; ++Bit)
    A.op(Opcode::Lsr, Low + 1);
  A.hint(Remainder{A.name(Binding::Kind::Registers, High, 0, Size)});
  A.transfer(Opcode::StInc, Low, Size, RegZ);
  A.copyPair(Low, High);
}

static void emitRow(Assembler &A, const ShortRowOp &Op, BlockSource Blocks,
                    unsigned Stride) {
  const Contract &Spec = A.contract();
  const unsigned Result = Spec.Result.Reg, Other = Spec.Terms[1].A.Reg;
  A.copyPair(RegZ, Result);
  A.copyPair(RegX, Other);
  A.copyPair(Low, Spec.Terms[2].A.Reg);
  A.clear(ZeroReg);
  auto HoldsAt = [&](const Index &Limbs) {
    const Index Done = Size * Limbs;
    return Invariant{0,
                     0,
                     {{RegZ, 2, symbols::pointer(Result) + Done},
                      {RegX, 2, symbols::pointer(Other) + Done}},
                     {carryIn(Low, Size, Done)},
                     {{{below(symbols::i(), Done)}}, {}}};
  };
  const AnyLengthPass Pass{Spec.LengthReg.value_or(0), Stride, Odd};
  Pass.prepare(A);
  Pass.run(A, HoldsAt, [&](unsigned Limbs, const Index &Done) {
    emitLimb(A, Op, Blocks);
    // A step of the proof has one limb, so each further one counts as a loop.
    for (unsigned Limb = 1; Limb < Limbs; ++Limb) {
      Invariant Holds = HoldsAt(Done + Limb);
      Holds.Depth = 1;
      Holds.Rounds = 1;
      A.here();
      A.invariant(std::move(Holds));
      emitLimb(A, Op, Blocks);
    }
  });
  A.copyPair(High, Low);
}

Kernel karat::shortRowKernel(const ShortRowOp &Op, BlockSource Blocks,
                             unsigned Stride) {
  return makeFunction(Op.contract(), "one looped pass",
                      [&](Assembler &A) { emitRow(A, Op, Blocks, Stride); });
}
