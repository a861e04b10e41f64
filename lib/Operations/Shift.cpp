// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Operations/Shift.h"
#include "AVR/CallingConv.h"

using namespace karat;
using namespace llvm;

/// r = a * 2^Up >> Down. From two bits on, a product up to the next byte is
/// faster than rotations to the right.
Contract ShiftOp::contract() const {
  const bool IsLeft = What == Kind::Left;
  const unsigned Up = IsLeft ? Count : Count % 8 < 2 ? 0 : 8 - Count % 8;
  Contract Spec = Contract::square(Length.value_or(1), Length.value_or(1));
  Spec.Result.Scaled = Spec.Terms[0].A.Scaled = !Length;
  Spec.Terms[0].B.reset();
  if (Up == 1 && (IsLeft || Length))
    Spec.Terms.push_back(Spec.Terms[0]);
  else if (Up)
    Spec.Terms[0].B = Operand::constant(APInt::getOneBitSet(Up + 1, Up));
  Spec.Shift = IsLeft ? 0 : Count + Up;
  Spec.InPlace = true;
  if (!Length)
    Spec.LengthReg = pointerArgument(2);
  Spec.Target = Target;
  return Spec;
}

std::optional<ShiftOp> ShiftOp::of(const Contract &Spec) {
  for (unsigned Count = 1; Spec.LengthReg && Count < 8; ++Count)
    for (Kind What : {Kind::Left, Kind::Right})
      if (ShiftOp Op{What, std::nullopt, Count, Spec.Target};
          Op.contract().statesSameAs(Spec))
        return Op;
  return std::nullopt;
}

Error karat::complete(ShiftOp &Op, const Constants &Given) {
  if (!Given.Count)
    return lacking("count");
  Op.Count = *Given.Count;
  if (!Op.Length && (Op.Count == 0 || Op.Count >= 8))
    return lacking("length, or a count from 1 to 7");
  if (Op.Length && Op.Count >= 8 * *Op.Length)
    return lacking("count below the width");
  return Error::success();
}
