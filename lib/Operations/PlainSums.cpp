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

Expected<Contract> karat::mixedProduct(unsigned Length, unsigned Count) {
  if (Count == 0 || Count > MaxOperandBits / 8)
    return lacking("count from 1 to " + std::to_string(MaxOperandBits / 8));
  return Contract::product(Count + Length, Count, Length);
}
