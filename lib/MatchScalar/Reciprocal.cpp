// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchScalar/Reciprocal.h"
#include "MatchScalar/Formula.h"

using namespace karat;
using namespace llvm;

/// Roughly the cycles: five for a byte product, one to shift a byte by a bit.
static unsigned cost(const Reciprocal &R, unsigned Bits) {
  unsigned FactorBits = R.Factor.getActiveBits(), Odd = R.Shift % 8;
  unsigned Quotient = bytesFor(std::max(Bits + FactorBits, R.Shift) - R.Shift);
  return 5 * bytesFor(Bits) * bytesFor(FactorBits) +
         std::min(Odd, 8 - Odd) * (Quotient + 1);
}

Reciprocal Reciprocal::find(const APInt &Divisor, unsigned Bits, bool Signed) {
  assert(!Divisor.isZero() && !Divisor.isPowerOf2() && "needs no reciprocal");
  // With Factor = (2^Shift + Excess) / d, the product overshoots x / d by
  // x * Excess / (d * 2^Shift). That is harmless below 1 / d, which it always
  // is from this shift on:
  unsigned Enough = Bits + Divisor.getActiveBits();
  unsigned Width = Enough + 16;
  APInt D = Divisor.zextOrTrunc(Width);
  APInt Largest = APInt::getOneBitSet(Width, Bits) - (Signed ? 0 : 1);

  std::optional<Reciprocal> Best;
  for (unsigned Shift = 1; Shift < Enough + 8; ++Shift) {
    APInt Power = APInt::getOneBitSet(Width, Shift);
    Reciprocal R{Power.udiv(D) + 1, Shift};
    APInt Excess = R.Factor * D - Power;
    if ((Excess * Largest).ult(Power) &&
        (!Best || cost(R, Bits) < cost(*Best, Bits)))
      Best = std::move(R);
  }
  return *Best;
}
