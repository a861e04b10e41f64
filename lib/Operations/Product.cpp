// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Operations/Product.h"

using namespace karat;

Contract ProductOp::contract() const {
  unsigned N = Length.value_or(1);
  Contract Spec = isSquare() ? Contract::square(2 * N, N)
                             : Contract::product(isLowHalf() ? N : 2 * N, N, N);
  Spec.Target = Target;
  if (!Length) {
    Spec.LengthReg = lengthArg();
    Spec.Result.Scaled = true;
    Term &Product = Spec.Terms.front();
    Product.A.Scaled = true;
    Product.B = Product.A;
    Product.B->Reg = secondArg();
  }
  return Spec;
}

std::optional<ProductOp> ProductOp::of(const Contract &Spec) {
  Contract Plain = Spec;
  Plain.MayOverlap = false;

  for (Kind What : {Kind::Product, Kind::Square, Kind::LowHalf}) {
    ProductOp P{What, Spec.Terms.front().A.bytes(), Spec.Target};
    if (Spec.LengthReg)
      P.Length.reset();
    if (P.contract().statesSameAs(Plain))
      return P;
  }
  return std::nullopt;
}
