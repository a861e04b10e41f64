// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//

#include "Operations/Choice.h"
#include "AVR/CallingConv.h"

using namespace karat;
using namespace llvm;

Contract ChoiceOp::contract() const {
  auto Argument = [&](unsigned Index) {
    Operand O = Operand::memory(pointerArgument(Index), 8 * Length.value_or(1));
    O.Scaled = !Length;
    return O;
  };
  Contract Spec;
  if (What == Kind::Lookup) {
    Spec = TableEntry::contract(Argument(0), Argument(1), Count,
                                pointerArgument(2));
  } else {
    Spec.Result = Operand::registers(resultRegister(1), 8);
    Spec.Terms = {
        {Argument(0), std::nullopt},
        {What == Kind::Less ? Argument(1) : Operand::constant(APInt(1, 1)),
         std::nullopt, /*Negative=*/true}};
    Spec.Meaning = Comparison();
    if (!Length)
      Spec.LengthReg = pointerArgument(What == Kind::Less ? 2 : 1);
  }
  Spec.Target = Target;
  return Spec;
}

std::optional<ChoiceOp> ChoiceOp::of(const Contract &Spec) {
  if (Spec.as<Comparison>() || Spec.as<TableEntry>())
    for (Kind What : {Kind::IsZero, Kind::Less, Kind::Lookup})
      if (ChoiceOp Op{What,
                      Spec.LengthReg
                          ? std::nullopt
                          : std::optional(Spec.Terms.front().A.bytes()),
                      Spec.Target, unsigned(Spec.Terms.size())};
          Op.contract().statesSameAs(Spec))
        return Op;
  return std::nullopt;
}

Error karat::complete(ChoiceOp &Op, const Constants &Given) {
  if (Op.What != ChoiceOp::Kind::Lookup)
    return Error::success();
  if (!Op.Length)
    return lacking("length");
  Op.Count = Given.Count.value_or(0);
  if (Op.Count == 0 || Op.Count > TableEntry::MaxEntries)
    return lacking("count from 1 to " + std::to_string(TableEntry::MaxEntries));
  return Op.contract().validate();
}
