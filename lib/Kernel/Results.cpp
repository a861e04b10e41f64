// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernel/Contract.h"

using namespace llvm;
using namespace karat;

void Truncated::print(raw_ostream &OS, const Contract &Spec) const {
  OS << " =";
  for (const Term &T : Spec.Terms) {
    OS << (T.Negative ? " - " : &T == Spec.Terms.begin() ? " " : " + ") << T.A;
    if (T.B)
      OS << " * " << *T.B;
  }
  if (Spec.Shift)
    OS << " >> " << Spec.Shift;
}

APInt Truncated::evaluate(const Contract &Spec, OperandValues Read) const {
  return Spec.sum(Spec.Shift + Spec.Result.Bits, Read)
      .extractBits(Spec.Result.Bits, Spec.Shift);
}

bool WithCarry::consume(StringRef &S, Contract &Spec) {
  bool Borrows = S.consume_front(",borrow");
  if (!Borrows && !S.consume_front(",carry"))
    return true;
  WithCarry &Kind = Spec.Meaning.emplace<WithCarry>();
  Kind.Borrows = Borrows;
  return consumeOperand(S, Kind.High);
}

void WithCarry::print(raw_ostream &OS, const Contract &Spec) const {
  Truncated::print(OS, Spec);
  OS << (Borrows ? ", borrow " : ", carry ") << High;
}

Error WithCarry::validate(const Contract &Spec) const {
  if (Error E = Spec.requirePlainMemory("a carry"))
    return E;
  if (!(High == Operand::registers(High.Reg, 8 * High.bytes())))
    return createStringError("a carry is unsigned whole bytes, in registers");
  return High.validate(MaxOperandBits, /*HasLength=*/false);
}

APInt WithCarry::evaluate(const Contract &Spec, OperandValues Read) const {
  unsigned Bits = Spec.Result.Bits;
  APInt Total = Spec.sum(Bits + High.Bits, Read);
  if (Borrows)
    Total.insertBits(-Total.extractBits(High.Bits, Bits), Bits);
  return Total;
}

Contract Swap::contract(const Operand &A, const Operand &B, const Operand &Bit,
                        bool OneWay) {
  Contract Spec;
  Spec.Result = A;
  Spec.Terms = {{A, std::nullopt}, {B, Bit}, {A, Bit, /*Negative=*/true}};
  Spec.Meaning = Swap{{}, OneWay};
  return Spec;
}

const Operand &Swap::other(const Contract &Spec) { return Spec.Terms[1].A; }
const Operand &Swap::bit(const Contract &Spec) { return *Spec.Terms[1].B; }

bool Swap::consume(StringRef &S, Contract &Spec) {
  Operand Other, Bit;
  if (!Spec.Terms.empty() || !S.consume_front("<-"))
    return true;
  bool OneWay = !S.consume_front(">");
  if (!consumeOperand(S, Other) || !S.consume_front("if") ||
      !consumeOperand(S, Bit))
    return false;
  Spec = contract(Spec.Result, Other, Bit, OneWay);
  return true;
}

void Swap::print(raw_ostream &OS, const Contract &Spec) const {
  OS << (OneWay ? " <- " : " <-> ") << other(Spec) << " if " << bit(Spec);
}

Error Swap::validate(const Contract &Spec) const {
  assert(Spec.Terms.size() == 3 && Spec.Terms[1].B &&
         "not from Swap::contract");
  Operand Other = other(Spec);
  bool Apart = std::exchange(Other.Reg, Spec.Result.Reg) != Spec.Result.Reg;
  if (Apart && Other == Spec.Result &&
      bit(Spec) == Operand::registers(bit(Spec).Reg, 1))
    return Spec.requirePlainMemory("a swap");
  return createStringError(
      "a swap takes two objects of one size, and a bit in a register");
}

APInt Swap::evaluate(const Contract &Spec, OperandValues Read) const {
  APInt A = Read(Spec.Result), B = Read(other(Spec));
  if (Read(bit(Spec))[0])
    std::swap(A, B);
  return OneWay ? A : B.concat(A);
}
