// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Looped/AnyLengthPass.h"

using namespace karat;
using namespace llvm;

void AnyLengthPass::prepare(Assembler &A) const {
  if (Stride == 1)
    return;
  A.op(Opcode::Mov, OddBytes, Counter);
  A.imm(Opcode::Andi, OddBytes, int(Stride) - 1);
  for (unsigned Left = Stride; Left > 1; Left /= 2) {
    A.op(Opcode::Lsr, Counter + 1);
    A.op(Opcode::Ror, Counter);
  }
}

/// The count is in \p Size registers from \p First, and may be zero. Each has
/// its own `dec`, which keeps the carry.
static void countDown(Assembler &A, unsigned First, unsigned Size, double Times,
                      Invariant Holds, function_ref<void()> Round) {
  int Test = A.newLabel();
  for (unsigned I = 0; I < Size; ++I)
    A.op(Opcode::Inc, First + I);
  A.jump(Opcode::Rjmp, Test);
  int Again = A.here();
  Index Left = Holds.Rounds - symbols::round(0);
  Holds.Counters.push_back({First, 1, Left});
  if (Size > 1)
    Holds.Counters.push_back({First + 1, 1, (Left + 255) / 256});
  A.invariant(std::move(Holds));
  auto Repeat = [&](unsigned Reg) {
    A.op(Opcode::Dec, Reg);
    A.jump(Opcode::Brne, Again);
  };
  A.weighted(Times, [&] {
    Round();
    A.place(Test);
    Repeat(First);
  });
  if (Size > 1)
    Repeat(First + 1);
}

void AnyLengthPass::run(
    Assembler &A, function_ref<Invariant(const Index &)> HoldsAt,
    function_ref<void(unsigned, const Index &)> Round) const {
  constexpr double NominalLength = 32;
  const Index K = symbols::round(0), Odd = symbols::length() % Stride;
  auto Loop = [&](unsigned First, unsigned Size, double Times, unsigned Bytes,
                  const Index &Done, const Index &Rounds) {
    Invariant Holds = HoldsAt(Done);
    Holds.Rounds = Rounds;
    countDown(A, First, Size, Times, std::move(Holds),
              [&] { Round(Bytes, Done); });
  };
  if (Stride > 1)
    Loop(OddBytes, 1, 0, 1, K, Odd);
  Loop(Counter, 2, NominalLength / Stride, Stride, Odd + Stride * K,
       symbols::length() / Stride);
}
