// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//

#include "Kernel/Contract.h"

using namespace karat;
using namespace llvm;

bool Residue::needsReduced(const Contract &Spec) const {
  return !Lazy && Spec.Terms.size() == 2;
}

APInt Residue::topMultiple(const Contract &Spec) const {
  APInt M = Modulus.Value.zext(Spec.Result.Bits + 8),
        Bound = APInt::getOneBitSet(M.getBitWidth(), Spec.Result.Bits);
  return Lazy ? Bound - Bound.urem(M) : M;
}

bool Residue::consume(StringRef &S, Contract &Spec) {
  bool Lazy = S.consume_front(",lazilymodulo");
  if (!Lazy && !S.consume_front(",modulo"))
    return true;
  Residue &R = Spec.Meaning.emplace<Residue>();
  R.Lazy = Lazy;
  return consumeOperand(S, R.Modulus);
}

void Residue::print(raw_ostream &OS, const Contract &Spec) const {
  Truncated::print(OS, Spec);
  OS << (Lazy ? ", lazily modulo " : ", modulo ") << Modulus;
}

Error Residue::validate(const Contract &Spec) const {
  unsigned Bits = Spec.Result.Bits;
  auto Fits = [&](const Operand &O, unsigned Wanted) {
    return O == Operand::memory(O.Reg, Wanted);
  };
  const Term &First = Spec.Terms.front(), &Last = Spec.Terms.back();
  bool TermsFit = Spec.Terms.size() == 2
                      ? !First.B && !Last.B && Fits(First.A, Bits) &&
                            Fits(Last.A, Bits) && First.A.Reg != Last.A.Reg
                  : First.B ? Fits(First.A, Bits) && Fits(*First.B, Bits)
                            : Fits(First.A, 2 * Bits);
  if (Spec.Terms.size() > 2 || !TermsFit || First.Negative || Spec.Shift ||
      Spec.LengthReg || !Fits(Spec.Result, Bits) || Bits > MaxOperandBits)
    return createStringError(
        "a residue is of a product, a sum, a difference or a double-length "
        "number in memory, sized to match its result");
  if (Modulus.Where != Operand::Kind::Constant || Modulus.Bits < 2)
    return createStringError("the modulus must be a constant of at least 2");
  if (Modulus.Bits > Bits)
    return createStringError("the modulus has %u bits, and the result only %u",
                             Modulus.Bits, Bits);
  return Error::success();
}

APInt Residue::evaluate(const Contract &Spec, OperandValues Read) const {
  unsigned Width = 2 * Spec.Result.Bits + 8;
  APInt M = Modulus.Value.zext(Width), Rest = Spec.sum(Width, Read).srem(M);
  return (Rest.isNegative() ? Rest + M : Rest).trunc(Spec.Result.Bits);
}
