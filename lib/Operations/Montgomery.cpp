// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Operations/Montgomery.h"

using namespace karat;

Contract MontgomeryOp::contract() const {
  unsigned Bits = 8 * Length.value_or(1);
  bool IsQuotient = What == Reduction::Kind::Quotient;
  auto At = [&](uint8_t Pointer, unsigned Multiple) {
    Operand O = Operand::memory(Pointer, Multiple * Bits);
    O.Scaled = !Length;
    return O;
  };
  Contract Spec;
  Spec.Target = Target;
  Spec.Result = At(ProductOp::ResultArg, IsQuotient ? 2 : 1);
  if (Of == Input::Number)
    Spec.Terms.push_back(
        {At(ProductOp::FirstArg, IsQuotient ? 1 : 2), std::nullopt});
  else
    Spec.Terms.push_back(
        {At(ProductOp::FirstArg, 1), At(product().secondArg(), 1)});
  Spec.MayOverlap = Of != Input::Number;
  Reduction &R = Spec.Meaning.emplace<Reduction>();
  R.What = What;
  R.Modulus = Modulus ? Operand::constant(*Modulus) : At(modulusArg(), 1);
  if (!Modulus)
    R.Inverse = Operand::registers(inverseArg(), 32);
  if (!Length)
    Spec.LengthReg = lengthArg();
  return Spec;
}

std::optional<MontgomeryOp> MontgomeryOp::of(const Contract &Spec) {
  const auto *R = Spec.as<Reduction>();
  if (!R)
    return std::nullopt;
  const Term &Only = Spec.Terms.front();
  MontgomeryOp P{!Only.B             ? Input::Number
                 : *Only.B == Only.A ? Input::Square
                                     : Input::Product,
                 R->What, modulusBytes(Spec), Spec.Target};
  if (Spec.LengthReg)
    P.Length.reset();
  if (!R->Inverse)
    P.Modulus = R->Modulus.Value;
  if (!P.contract().statesSameAs(Spec))
    return std::nullopt;
  return P;
}
