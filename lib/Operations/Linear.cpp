// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Operations/Linear.h"
#include "AVR/CallingConv.h"

using namespace karat;
using namespace llvm;

constexpr unsigned MaxWordBits = 32;

Contract LinearOp::contract() const {
  ArgumentRegisters Next;
  auto Pointer = [&] {
    Operand O = Operand::memory(Next.take(2), 8 * Length.value_or(1));
    O.Scaled = !Length;
    return O;
  };
  auto Number = [&](unsigned Bits) {
    return Operand::registers(Next.take(divideCeil(Bits, 8)), Bits);
  };

  Contract Spec;
  Spec.Result = Pointer();
  Operand First = Pointer();
  if (isConditional()) {
    Spec = Swap::contract(Spec.Result, First, Number(1), What == Kind::Move);
  } else {
    unsigned HighBits = std::max(WordBits, 8U);
    Spec.Terms.push_back({First, std::nullopt});
    if (pointers() == 3)
      Spec.Terms.push_back({Pointer(), std::nullopt, subtracts()});
    if (multiplies()) {
      Operand Factor = FactorBytes
                           ? Number(8 * FactorBytes)
                           : Operand::constant(APInt(32, ConstantFactor));
      Spec.Terms.back().B = Factor;
      HighBits = std::max(HighBits, Factor.Bits);
    }
    if (WordBits)
      Spec.Terms.push_back({Number(WordBits), std::nullopt, subtracts()});
    HighBits = PowerOf2Ceil(HighBits);
    Spec.Meaning =
        WithCarry{{},
                  Operand::registers(resultRegister(HighBits / 8), HighBits),
                  subtracts()};
  }
  if (!Length)
    Spec.LengthReg = Next.take(2);
  Spec.InPlace = true;
  Spec.Target = Target;
  return Spec;
}

static bool hasValidWord(const LinearOp &L) {
  if (L.isConditional())
    return L.WordBits == 1;
  if (L.What == LinearOp::Kind::Add || L.What == LinearOp::Kind::Subtract)
    return L.WordBits <= 1 || L.WordBits == 8;
  return L.WordBits % 8 == 0 && L.WordBits <= MaxWordBits &&
         (L.WordBits || L.multiplies());
}

std::optional<LinearOp> LinearOp::of(const Contract &Spec) {
  LinearOp L;
  L.Target = Spec.Target;
  if (!Spec.LengthReg)
    L.Length = Spec.Result.bytes();
  for (const Term &T : Spec.Terms) {
    if (T.A.Where == Operand::Kind::Registers)
      L.WordBits = T.A.Bits;
    if (!T.B)
      continue;
    if (T.B->Bits > MaxWordBits)
      return std::nullopt;
    if (Spec.as<Swap>())
      L.WordBits = T.B->Bits;
    else if (T.B->Where == Operand::Kind::Constant)
      L.ConstantFactor = T.B->Value.getZExtValue();
    else
      L.FactorBytes = T.B->bytes();
  }

  for (Kind What : {Kind::Add, Kind::Subtract, Kind::AddWord,
                    Kind::SubtractWord, Kind::MulAdd, Kind::MulSubtract,
                    Kind::Multiply, Kind::Swap, Kind::Move}) {
    L.What = What;
    if (hasValidWord(L) && L.contract().statesSameAs(Spec))
      return L;
  }
  return std::nullopt;
}
