// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SizedOperation.h"

#include "llvm/ADT/StringExtras.h"

using namespace karat;
using namespace llvm;

Expected<SizedOperation> SizedOperation::ofWidth(const Operation &Op,
                                                 unsigned Bits) {
  if (Bits == 0 || Bits % 8 != 0 || Bits > MaxOperandBits)
    return createStringError(
        "a width of %u bits is not a multiple of 8 from 8 to %u", Bits,
        MaxOperandBits);
  return SizedOperation{&Op, Bits / 8};
}

Expected<SizedOperation> SizedOperation::parse(StringRef Text) {
  for (const Operation &Op : operations()) {
    StringRef Size = Text;
    if (!Size.consume_front(Op.Name))
      continue;
    if (Size == "_n")
      return SizedOperation{&Op, std::nullopt};
    if (unsigned Bits = 0; !Size.getAsInteger(10, Bits))
      return ofWidth(Op, Bits);
  }
  return createStringError(
      "'" + Text +
      "' is not an operation, such as mul256, sqr_n, q15 or umulhi32");
}

std::string SizedOperation::str() const {
  return Op->Name.str() + (Length ? utostr(8 * *Length) : "_n");
}

Expected<Contract> SizedOperation::contract(const Constants &Given) const {
  Expected<AnyOp> Sized = Op->with(Length, Given);
  if (!Sized)
    return createStringError(Op->Name + ": " + toString(Sized.takeError()) +
                             "; see --bits, --modulus and --count");
  return std::visit([](const auto &Each) { return Each.contract(); }, *Sized);
}
