// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//

#include "Operations/PlainSums.h"

using namespace karat;
using namespace llvm;

Error karat::complete(OtherOp &Op, const Constants &Given) {
  if (!Op.Length || !Given.Count)
    return lacking(Op.Length ? "count" : "length");
  return Op.Make(*Op.Length, *Given.Count).moveInto(Op.Made);
}

/// r = a * 2^Up >> Down, for a shift by \p Count.
static Expected<Contract> shift(unsigned Length, unsigned Count, unsigned Up,
                                unsigned Down) {
  if (Count >= 8 * Length)
    return lacking("count below the width");
  Contract Spec = Contract::square(Length, Length);
  Spec.Terms[0].B.reset();
  if (Up == 1)
    Spec.Terms.push_back(Spec.Terms[0]);
  else if (Up)
    Spec.Terms[0].B = Operand::constant(APInt::getOneBitSet(Up + 1, Up));
  Spec.Shift = Down;
  Spec.InPlace = true;
  return Spec;
}

Expected<Contract> karat::shiftLeft(unsigned Length, unsigned Count) {
  return shift(Length, Count, Count, 0);
}

/// From two bits on, a product up to the next byte is faster than rotations.
Expected<Contract> karat::shiftRight(unsigned Length, unsigned Count) {
  unsigned Up = Count % 8 < 2 ? 0 : 8 - Count % 8;
  return shift(Length, Count, Up, Count + Up);
}

Expected<Contract> karat::mixedProduct(unsigned Length, unsigned Count) {
  if (Count == 0 || Count > MaxOperandBits / 8)
    return lacking("count from 1 to " + std::to_string(MaxOperandBits / 8));
  return Contract::product(Count + Length, Count, Length);
}
