// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WordProof/IntegerForms.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

int limbs::magnitude(const Range &R) {
  int Bits = 0;
  while (R.Min < -Dyadic::powerOfTwo(Bits) ||
         !(R.Max < Dyadic::powerOfTwo(Bits)))
    ++Bits;
  return Bits;
}

Form Forms::add(const Form &X, const Form &Y, const Dyadic &Factor) {
  Range Scaled = Y.Bounds * Range{Factor, Factor};
  Polynomial Total = sum(X.poly(), Y.poly(), Factor);
  if (Total.empty())
    return Dyadic(0);
  return {std::move(Total),
          {X.Bounds.Min + Scaled.Min, X.Bounds.Max + Scaled.Max}};
}

Form Forms::shiftRight(const Form &X, unsigned Bits) {
  if (Bits == 0)
    return X;
  Range R{floorShift(X.Bounds.Min, Bits), floorShift(X.Bounds.Max, Bits)};
  return R.Min == R.Max ? Form(R.Min) : Form(floor(X.poly(), Bits), R);
}

Form Forms::modulo(const Form &X, unsigned Bits) {
  if (X.Bounds.fitsUnsigned(Bits))
    return X;
  Form Rest = add(X, shiftRight(X, Bits), -Dyadic::powerOfTwo(Bits));
  // What was shifted up keeps its low bits clear.
  int Clear = Bits;
  for (const PolyTerm &T : X.poly())
    Clear = std::min(Clear, T.Coefficient.exponent());
  Rest.Bounds = Rest.Bounds.intersect(
      {0, Dyadic::powerOfTwo(Bits) - Dyadic::powerOfTwo(Clear)});
  return Rest;
}

Form Forms::field(const Form &X, unsigned Low, unsigned Bits) {
  return shiftRight(modulo(X, Low + Bits), Low);
}

Form Forms::anything(unsigned Bits) {
  return {unknown(unsignedRange(Bits)), unsignedRange(Bits)};
}

Form Forms::multiply(const Form &X, const Form &Y, unsigned Bits) {
  constexpr size_t MaxTerms = 512;
  if (X.poly().size() * Y.poly().size() > MaxTerms)
    return anything(Bits);
  Polynomial Product = X.poly() * Y.poly();
  return {std::move(Product.collect()), X.Bounds * Y.Bounds};
}
