// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernel/Contract.h"

using namespace karat;
using namespace llvm;

APInt karat::negatedInverse(const APInt &Modulus, unsigned Bits) {
  return -Modulus.zextOrTrunc(Bits).multiplicativeInverse();
}

unsigned karat::modulusBytes(const Contract &Spec) {
  const auto *R = Spec.as<Reduction>();
  return !R ? 0
            : Spec.Result.bytes() /
                  (R->What == Reduction::Kind::Quotient ? 2 : 1);
}

/// By Reduction::Kind.
constexpr StringLiteral Names[] = {"montgomery", "lazy", "quotient"};

bool Reduction::consume(StringRef &S, Contract &Spec) {
  for (auto [Index, Name] : enumerate(Names))
    if (S.consume_front(("," + Name + "by").str())) {
      Reduction &R = Spec.Meaning.emplace<Reduction>();
      R.What = Kind(Index);
      return consumeOperand(S, R.Modulus) &&
             (!S.consume_front("with") ||
              consumeOperand(S, R.Inverse.emplace()));
    }
  return true;
}

void Reduction::print(raw_ostream &OS, const Contract &Spec) const {
  Truncated::print(OS, Spec);
  OS << ", " << Names[unsigned(What)] << " by " << Modulus;
  if (Inverse)
    OS << " with " << *Inverse;
}

Error Reduction::validate(const Contract &Spec) const {
  unsigned Bits = 8 * modulusBytes(Spec);
  const Term &Only = Spec.Terms.front();
  bool IsQuotient = What == Kind::Quotient;
  auto Fits = [&](const Operand &O, unsigned Wanted) {
    return O.Where == Operand::Kind::Memory && !O.Signed && O.Bits == Wanted &&
           O.Scaled == Spec.Result.Scaled;
  };
  bool TermFits = Only.B
                      ? !IsQuotient && Fits(Only.A, Bits) && Fits(*Only.B, Bits)
                      : Fits(Only.A, IsQuotient ? Bits : 2 * Bits);
  if (Spec.Terms.size() != 1 || Only.Negative || Spec.Shift || Spec.BlockZero ||
      Spec.InPlace || !TermFits ||
      !Fits(Spec.Result, IsQuotient ? 2 * Bits : Bits) || Bits > MaxOperandBits)
    return createStringError("a reduction takes one product or number in "
                             "memory, sized to match its result");
  if (Modulus.Where == Operand::Kind::Constant) {
    if (!Modulus.Value[0])
      return createStringError("the modulus must be odd");
    if (Modulus.Bits > Bits)
      return createStringError(
          "the modulus has %u bits, and the result only %u", Modulus.Bits,
          Bits);
    if (Inverse)
      return createStringError("a constant modulus takes no inverse");
    if (IsQuotient || Spec.LengthReg)
      return createStringError(
          "a constant modulus is not for a quotient or a run-time length");
    return Error::success();
  }
  if (!Fits(Modulus, Bits) ||
      (Modulus.regs() &
       (Spec.Result.regs() | Only.A.regs() | Only.B.value_or(Only.A).regs())) ||
      !Inverse || !(*Inverse == Operand::registers(Inverse->Reg, 32)))
    return createStringError(
        "the modulus is an object of its own, as long as the result, "
        "with a 32-bit inverse in registers");
  return Error::success();
}

APInt Reduction::evaluate(const Contract &Spec, OperandValues Read) const {
  unsigned Bits = 8 * modulusBytes(Spec), Width = 2 * Bits + 1;
  APInt Total = Spec.sum(2 * Bits, Read),
        M = Inverse ? Read(Modulus) : Modulus.Value;
  APInt Quotient = Total.zextOrTrunc(Bits) * negatedInverse(M, Bits),
        Wide = M.zextOrTrunc(Width);
  APInt Reduced =
      (Total.zextOrTrunc(Width) + Quotient.zext(Width) * Wide).lshr(Bits);
  if (What == Kind::Quotient)
    return Reduced.trunc(Bits).concat(Quotient);
  bool Subtracts = What == Kind::Full ? Reduced.uge(Wide) : Reduced[Bits];
  return (Subtracts ? Reduced - Wide : Reduced).trunc(Bits);
}
