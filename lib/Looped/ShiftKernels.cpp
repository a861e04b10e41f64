// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A shift to the left goes up the number, and one to the right down. One bit
// goes through the carry flag. For more, a product with a power of two splits
// each byte into what stays and what goes on to the next.

#include "Looped/ShiftKernels.h"
#include "Looped/AnyLengthPass.h"
#include "Looped/Blocks.h"

using namespace karat;
using namespace llvm;

static void shift(Assembler &A, const ShiftOp &Op, unsigned Stride) {
  constexpr unsigned Length = pointerArgument(2), Byte = 18, OddBytes = 19,
                     Factor = 22, Passed = 23;
  const bool IsLeft = Op.What == ShiftOp::Kind::Left, Rotates = Op.Count == 1;
  const unsigned Carry = Rotates ? Invariant::CarryFlag : Passed;
  for (auto [Pointer, Argument] : {std::pair(RegZ, 0), std::pair(RegX, 1)}) {
    A.copyPair(Pointer, pointerArgument(Argument));
    if (!IsLeft)
      A.addPair(Pointer, Length);
  }
  const AnyLengthPass Pass{Length, Stride, OddBytes};
  Pass.prepare(A);
  if (Rotates) {
    A.op(Opcode::Clc);
  } else {
    A.imm(Opcode::Ldi, Factor, 1 << (IsLeft ? Op.Count : 8 - Op.Count));
    A.clear(Passed);
  }

  auto HoldsAt = [&](const Index &Done) {
    const Index At = IsLeft ? Done : symbols::length() - Done;
    Invariant Holds{0,
                    0,
                    {{RegZ, 2, symbols::pointer(pointerArgument(0)) + At},
                     {RegX, 2, symbols::pointer(pointerArgument(1)) + At}},
                    {{{Carry}, At}}};
    Holds.Done.Written = {
        {IsLeft ? below(symbols::i(), At) : atMost(At, symbols::i())}};
    // The two halves of a byte have no bit in common.
    if (!Rotates)
      Holds.Carries.front().Max =
          IsLeft ? (1 << Op.Count) - 1 : 256 - (1 << (8 - Op.Count));
    return Holds;
  };
  Pass.run(A, HoldsAt, [&](unsigned Bytes, const Index &) {
    while (Bytes--) {
      A.op(IsLeft ? Opcode::LdInc : Opcode::LdDec, Byte, RegX);
      if (Rotates && !IsLeft)
        A.hint(Remainder{A.name(Binding::Kind::Registers, Byte, 0, 1)});
      if (Rotates) {
        A.op(IsLeft ? Opcode::Adc : Opcode::Ror, Byte, IsLeft ? Byte : 0);
      } else {
        A.op(Opcode::Mul, Byte, Factor);
        A.op(Opcode::Add, Passed, !IsLeft);
      }
      A.op(IsLeft ? Opcode::StInc : Opcode::StDec, Rotates ? Byte : Passed,
           RegZ);
      if (!Rotates)
        A.op(Opcode::Mov, Passed, IsLeft);
    }
  });
  if (!Rotates && !IsLeft)
    A.hint(Remainder{A.name(Binding::Kind::Registers, Passed, 0, 1)});
  if (!IsLeft)
    A.landmark({Landmark::Kind::Remainder, Carry, 1});
}

Kernel karat::shiftKernel(const ShiftOp &Op, unsigned Stride) {
  return makeFunction(Op.contract(), "one looped pass",
                      [&](Assembler &A) { shift(A, Op, Stride); });
}
