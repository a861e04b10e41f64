// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernel/Contract.h"

using namespace llvm;
using namespace karat;

constexpr unsigned WholeBits = 8 * ShortRow::LimbBytes;

bool ShortRow::consume(StringRef &S, Contract &Spec) {
  if (!S.consume_front(",limbsof"))
    return true;
  ShortRow &Kind = Spec.Meaning.emplace<ShortRow>();
  return !S.consumeInteger(10, Kind.Bits) && S.consume_front("bits,carry") &&
         consumeOperand(S, Kind.High);
}

void ShortRow::print(raw_ostream &OS, const Contract &Spec) const {
  Truncated::print(OS, Spec);
  OS << ", limbs of " << Bits << " bits, carry " << High;
}

Error ShortRow::validate(const Contract &Spec) const {
  auto IsWord = [](const Operand &O) {
    return O == Operand::registers(O.Reg, WholeBits);
  };
  auto IsLikeResult = [&](Operand O) {
    return std::exchange(O.Reg, Spec.Result.Reg) != Spec.Result.Reg &&
           O == Spec.Result;
  };
  const ArrayRef<Term> T = Spec.Terms;
  if (T.size() != 3 || any_of(T, [](auto &Each) { return Each.Negative; }) ||
      !(T[0].A == Spec.Result) || T[0].B || !IsLikeResult(T[1].A) || !T[1].B ||
      !IsWord(*T[1].B) || !IsWord(T[2].A) || T[2].B || !IsWord(High) ||
      Spec.Result.Bits % WholeBits || Spec.Result.Offset || Spec.InPlace ||
      Bits <= 8 || Bits >= WholeBits)
    return createStringError(
        "a row of short limbs is r = r + b * k + c, with 9 "
        "to 15 bits in each limb, and k and c of 16 bits");
  if (Error E = Spec.requirePlainMemory("a row of short limbs"))
    return E;
  return High.validate(WholeBits, /*HasLength=*/false);
}

APInt ShortRow::evaluate(const Contract &Spec, OperandValues Read) const {
  APInt Limbs = Read(Spec.Result);
  const APInt Other = Read(Spec.Terms[1].A);
  const uint64_t Factor = Read(*Spec.Terms[1].B).getZExtValue();
  uint64_t Carry = Read(Spec.Terms[2].A).getZExtValue();
  for (unsigned Low = 0; Low < Spec.Result.Bits; Low += WholeBits) {
    const uint64_t Total =
        Limbs.extractBitsAsZExtValue(WholeBits, Low) +
        Other.extractBitsAsZExtValue(WholeBits, Low) * Factor + Carry;
    Limbs.insertBits(Total & maxUIntN(Bits), Low, WholeBits);
    Carry = Total >> Bits & maxUIntN(WholeBits);
  }
  return APInt(WholeBits, Carry).concat(Limbs.zextOrTrunc(Spec.Result.Bits));
}
