// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//

#include "Kernel/Contract.h"

using namespace karat;
using namespace llvm;

static bool isPlainNumber(const Operand &O) {
  return O == Operand::memory(O.Reg, 8 * O.bytes());
}

bool Comparison::consume(StringRef &S, Contract &Spec) {
  if (S.consume_front("<0"))
    Spec.Meaning = Comparison();
  return true;
}

void Comparison::print(raw_ostream &OS, const Contract &Spec) const {
  Truncated::print(OS, Spec);
  OS << " < 0";
}

Error Comparison::validate(const Contract &Spec) const {
  const Term &First = Spec.Terms.front(), &Second = Spec.Terms.back();
  auto IsNumber = [&](Operand O) {
    return std::exchange(O.Scaled, false) == Spec.LengthReg.has_value() &&
           isPlainNumber(O) && O.Bits == First.A.Bits;
  };
  bool SecondFits =
      Second.A == Operand::constant(APInt(1, 1)) || IsNumber(Second.A);
  if (Spec.Terms.size() == 2 && !First.B && !Second.B && !First.Negative &&
      Second.Negative && IsNumber(First.A) && SecondFits && !Spec.Shift &&
      Spec.Result == Operand::registers(Spec.Result.Reg, 8))
    return Error::success();
  return createStringError("a comparison gives one register, for a number in "
                           "memory less another as long or less 0x1");
}

APInt Comparison::evaluate(const Contract &Spec, OperandValues Read) const {
  return {8, Spec.sum(Spec.Terms.front().A.Bits + 1, Read).isNegative()};
}

Contract TableEntry::contract(const Operand &Result, Operand First,
                              unsigned Entries, uint8_t Reg) {
  Contract Spec;
  Spec.Result = Result;
  for (; Spec.Terms.size() < Entries; First.Offset += First.bytes())
    Spec.Terms.push_back({First, std::nullopt});
  Spec.Meaning = TableEntry{
      {}, Operand::registers(Reg, std::max(1U, Log2_32_Ceil(Entries)))};
  return Spec;
}

bool TableEntry::consume(StringRef &S, Contract &Spec) {
  if (Spec.Terms.size() != 1 || Spec.Terms[0].B || Spec.Terms[0].Negative ||
      Spec.Shift || !S.consume_front(",entry"))
    return true;
  Operand Position;
  unsigned Entries = 0;
  if (!consumeOperand(S, Position) || !S.consume_front("of") ||
      S.consumeInteger(10, Entries) || Entries > MaxEntries)
    return false;
  Spec = contract(Spec.Result, Spec.Terms[0].A, Entries, Position.Reg);
  return Spec.as<TableEntry>()->Position == Position;
}

void TableEntry::print(raw_ostream &OS, const Contract &Spec) const {
  OS << " = " << Spec.Terms.front().A << ", entry " << Position << " of "
     << Spec.Terms.size();
}

Error TableEntry::validate(const Contract &Spec) const {
  const Operand &First = Spec.Terms.front().A;
  if (!isPlainNumber(First) || !isPlainNumber(Spec.Result) || Spec.LengthReg ||
      First.Bits != Spec.Result.Bits || First.Reg == Spec.Result.Reg)
    return createStringError("a table is an object of its own, whose entries "
                             "are as long as the result");
  return Spec.requirePlainMemory("a table's entry");
}

APInt TableEntry::evaluate(const Contract &Spec, OperandValues Read) const {
  uint64_t Wanted = Read(Position).getZExtValue();
  return Wanted < Spec.Terms.size() ? Read(Spec.Terms[Wanted].A)
                                    : APInt(Spec.Result.Bits, 0);
}
