// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Operations/ShortMultiple.h"
#include "AVR/CallingConv.h"

using namespace karat;

Contract ShortRowOp::contract() const {
  constexpr unsigned Size = ShortRow::LimbBytes;
  ArgumentRegisters Next;
  auto Limbs = [&] {
    Operand O = Operand::memory(Next.take(2), 8 * Size);
    O.Scaled = true;
    return O;
  };
  auto Word = [&] { return Operand::registers(Next.take(Size), 8 * Size); };
  Contract Spec;
  Spec.Result = Limbs();
  Spec.Terms = {
      {Spec.Result, std::nullopt}, {Limbs(), Word()}, {Word(), std::nullopt}};
  Spec.Meaning =
      ShortRow{{}, Bits, Operand::registers(resultRegister(Size), 8 * Size)};
  Spec.LengthReg = Next.take(2);
  Spec.Target = Target;
  return Spec;
}

std::optional<ShortRowOp> ShortRowOp::of(const Contract &Spec) {
  const auto *Kind = Spec.as<ShortRow>();
  if (!Kind || Kind->Bits < MinBits)
    return std::nullopt;
  const ShortRowOp Op{Kind->Bits, std::nullopt, Spec.Target};
  return Op.contract().statesSameAs(Spec) ? std::optional(Op) : std::nullopt;
}
