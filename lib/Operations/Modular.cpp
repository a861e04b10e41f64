// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//

#include "Operations/Modular.h"

using namespace karat;
using namespace llvm;

Contract ModularOp::contract() const {
  unsigned N = Length.value_or(1);
  Contract Spec =
      Of == Input::Square ? Contract::square(N, N) : Contract::product(N, N, N);
  if (std::optional<Operand> Second =
          multiplies() ? std::nullopt : std::exchange(Spec.Terms[0].B, {})) {
    if (Of == Input::Number)
      Spec.Terms[0].A.Bits *= 2;
    else
      Spec.Terms.push_back({*Second, std::nullopt, Of == Input::Difference});
  }
  Spec.Meaning = Residue{{}, Operand::constant(Modulus), Lazy};
  Spec.InPlace = Of != Input::Number;
  Spec.Target = Target;
  return Spec;
}

std::optional<ModularOp> ModularOp::of(const Contract &Spec) {
  if (const auto *R = Spec.as<Residue>())
    for (Input Of : {Input::Product, Input::Square, Input::Sum,
                     Input::Difference, Input::Number})
      if (ModularOp Op{Of, R->Lazy, Spec.Result.bytes(), Spec.Target,
                       R->Modulus.Value};
          Op.contract().statesSameAs(Spec))
        return Op;
  return std::nullopt;
}

Error karat::complete(ModularOp &Op, const Constants &Given) {
  if (!Op.Length || !Given.Modulus)
    return lacking(Op.Length ? "modulus" : "length");
  Op.Modulus = *Given.Modulus;
  return Op.contract().validate();
}
