// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Looped/MemoryLoops.h"

using namespace karat;
using namespace llvm;

void karat::emitMemoryLoop(Assembler &A, std::optional<unsigned> Bytes,
                           unsigned Stride, MemoryLoop How) {
  constexpr unsigned Byte = 0, Other = 18, Counter = 24;
  auto Block = [&](unsigned Count) {
    for (unsigned I = 0; I < Count; ++I) {
      A.op(How.First == RegZ ? Opcode::Ld : Opcode::LdInc, Byte, How.First);
      if (How.Op != Opcode::Nop && How.Second >= RegX)
        A.op(Opcode::LdInc, Other, How.Second);
      if (How.Mask)
        A.op(Opcode::And, Other, *How.Mask);
      if (How.Op != Opcode::Nop)
        A.op(How.Op, Byte, How.Second >= RegX ? Other : I ? 1 : How.Second);
      A.op(Opcode::StInc, Byte, RegZ);
    }
    if (How.Second < RegX)
      A.clear(How.Second);
  };
  if (Bytes) {
    A.overBytes(*Bytes, Stride, Counter, Block);
    return;
  }
  // Two counters that keep the carry: the first round of the inner one is
  // short.
  A.copyPair(Counter, LoopLength);
  A.op(Opcode::Cpse, Counter, 1);
  A.op(Opcode::Inc, Counter + 1);
  const Index Left = symbols::length() - symbols::round(0);
  How.Holds.Counters.append(
      {{Counter, 1, Left}, {Counter + 1, 1, (Left + 255) / 256}});
  const int Again = A.here();
  A.invariant(std::move(How.Holds));
  A.weighted(32, [&] {
    Block(1);
    A.op(Opcode::Dec, Counter);
    A.jump(Opcode::Brne, Again);
  });
  A.op(Opcode::Dec, Counter + 1);
  A.jump(Opcode::Brne, Again);
}

void karat::storeZeros(Assembler &A, unsigned Bytes) {
  constexpr unsigned Counter = 24, Stride = 3;
  A.overBytes(Bytes, Stride, Counter, [&](unsigned Count) {
    while (Count--)
      A.op(Opcode::StInc, 1, RegZ);
  });
}

void karat::emitTwoChainLoop(Assembler &A, unsigned Bytes, Chain WithX,
                             Chain WithY) {
  constexpr unsigned Counter = 17, Block = 18, Stride = 8;
  A.overBytes(Bytes, Stride, Counter, [&](unsigned Count) {
    A.transfer(Opcode::Ld, Block, Count, RegZ);
    for (auto [How, Pointer] :
         {std::pair(WithX, RegX), std::pair(WithY, RegY)}) {
      A.op(Opcode::Lsr, How.Carry);
      for (unsigned I = 0; I < Count; ++I) {
        A.op(Opcode::LdInc, 0, Pointer);
        A.op(How.Op, Block + I, 0);
      }
      A.op(Opcode::Sbc, How.Carry, How.Carry);
    }
    A.transfer(Opcode::StInc, Block, Count, RegZ);
  });
}
