// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//

#include "Looped/ChoiceKernels.h"
#include "Looped/AnyLengthPass.h"
#include "Looped/Blocks.h"

using namespace karat;
using namespace llvm;

/// The borrow of a - b, or of a - 1.
static void compare(Assembler &A, const ChoiceOp &Op, unsigned Stride) {
  constexpr unsigned Own = 0, Other = 18, Counter = 19, ZeroReg = 1;
  bool WithOther = Op.What == ChoiceOp::Kind::Less;
  A.copyPair(RegZ, pointerArgument(0));
  if (WithOther)
    A.copyPair(RegX, pointerArgument(1));
  const AnyLengthPass Pass{A.contract().LengthReg.value_or(0), Stride, Counter};
  if (!Op.Length)
    Pass.prepare(A);
  A.op(WithOther ? Opcode::Clc : Opcode::Sec);
  auto Round = [&](unsigned Bytes, const Index &Done) {
    for (unsigned Byte = 0; Byte < Bytes; ++Byte) {
      A.op(Opcode::LdInc, Own, RegZ);
      if (WithOther)
        A.op(Opcode::LdInc, Other, RegX);
      A.op(Opcode::Sbc, Own, WithOther ? Other : ZeroReg);
      A.landmark({Landmark::Kind::Difference, Own, 1, Done + Byte});
    }
  };
  auto HoldsAt = [&](const Index &Done) {
    Invariant Holds{0,
                    0,
                    {{RegZ, 2, symbols::pointer(pointerArgument(0)) + Done}},
                    {{{Invariant::CarryFlag}, Done, -1}},
                    {{{below(symbols::i(), Done)}}, {}}};
    if (WithOther)
      Holds.Counters.push_back(
          {RegX, 2, symbols::pointer(pointerArgument(1)) + Done});
    return Holds;
  };
  if (Op.Length)
    A.overBytes(*Op.Length, Stride, Counter,
                [&](unsigned Bytes) { Round(Bytes, 0); });
  else
    Pass.run(A, HoldsAt, Round);
  A.clear(resultRegister(1));
  A.op(Opcode::Adc, resultRegister(1), ZeroReg);
}

/// A few bytes of the result stay in registers while those of every entry are
/// added to them, all but one under a mask of zero.
static void lookUp(Assembler &A, const ChoiceOp &Op, unsigned Stride) {
  constexpr unsigned MaxBlock = 16, Position = pointerArgument(2), Mask = 21,
                     Distance = 22, Entries = 23, Counter = 24, End = 20;
  const int N = int(Op.Length.value_or(0));
  A.copyPair(RegX, pointerArgument(0));
  A.copyPair(RegZ, pointerArgument(1));
  A.overBytes(N, std::min(Stride, MaxBlock), Counter, [&](unsigned Count) {
    unsigned First = End - Count;
    A.clear(First, Count);
    A.op(Opcode::Mov, Distance, Position);
    A.imm(Opcode::Ldi, Entries, int(Op.Count));
    A.countDown(Entries, Op.Count, [&] {
      A.imm(Opcode::Subi, Distance, 1);
      A.op(Opcode::Sbc, Mask, Mask);
      for (unsigned I = 0; I < Count; ++I) {
        A.emit({Opcode::Ld, 0, RegZ, int(I)});
        A.op(Opcode::And, 0, Mask);
        A.op(Opcode::Add, First + I, 0);
      }
      A.addToPair(RegZ, N);
    });
    A.transfer(Opcode::StInc, First, Count, RegX);
    A.addToPair(RegZ, int(Count) - N * int(Op.Count));
  });
}

Kernel karat::choiceKernel(const ChoiceOp &Op, unsigned Stride) {
  bool Table = Op.What == ChoiceOp::Kind::Lookup;
  return makeFunction(
      Op.contract(), Table ? "a pass over the table" : "one pass",
      [&](Assembler &A) { (Table ? lookUp : compare)(A, Op, Stride); });
}
