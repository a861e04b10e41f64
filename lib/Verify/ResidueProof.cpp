// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//

#include "Verify/ResidueProof.h"
#include "Verify/ResultRules.h"

using namespace karat;
using namespace llvm;

/// The greatest result that \p Spec allows.
static Dyadic greatestResult(const Contract &Spec) {
  const Residue &R = *Spec.as<Residue>();
  return (R.Lazy ? Dyadic::powerOfTwo(static_cast<int>(Spec.Result.Bits))
                 : Dyadic::fromUnsigned(R.Modulus.Value)) -
         1;
}

ResidueProof::ResidueProof(const Contract &Spec, const Polynomial &Total,
                           Circuit &Nodes, Facts &Known)
    : Spec(Spec), Goal(*Spec.as<Residue>()),
      M(Dyadic::fromUnsigned(Goal.Modulus.Value)), Nodes(Nodes), Known(Known),
      Current(Total), Bounds(Known.bound(Total)) {
  if (Goal.needsReduced(Spec))
    Bounds = Spec.Terms.back().Negative ? Range{-M + 1, M - 1}
                                        : Range{0, (M - 1) * 2};
}

Error ResidueProof::subtract(const Polynomial &Quotient,
                             const std::optional<Polynomial> &Rest) {
  Range Taken = Known.bound(Quotient * M);
  Bounds = {Bounds.Min - Taken.Max, Bounds.Max - Taken.Min};
  Current -= Quotient * M;
  if (!Rest)
    return Error::success();
  if (Error E = Known.proveZero(Current - *Rest, "a congruence"))
    return E;
  Current = *Rest;
  Bounds = Bounds.intersect(Known.bound(Current));
  return Error::success();
}

Error ResidueProof::estimate(Bytes Scaled, unsigned Point,
                             const Polynomial &Form) {
  if (Point > Scaled.size())
    return createStringError("an estimate is shorter than its fraction");
  if (Error E = Known.proveClaim(Scaled, Form))
    return E;
  // In this form of the quotient, each byte of the number nearly cancels.
  Polynomial Quotient = (Form - Known.spelledOut(Scaled.take_front(Point)))
                            .scaled(-8 * static_cast<int>(Point));
  Bounds = Known.bound(Current - Quotient * M);
  Current -= Known.spelledOut(Scaled.drop_front(Point)) * M;
  return Error::success();
}

Error ResidueProof::correct(Bytes Signed) {
  int Bits = 8 * static_cast<int>(Signed.size());
  Dyadic Half = Dyadic::powerOfTwo(Bits - 1);
  if (Signed.empty() || Bounds.Min < -Half || !(Bounds.Max < Half))
    return createStringError("a difference may not fit its bytes");
  Polynomial Value = Known.spelledOut(Signed);
  if (Error E = Known.proveCongruent(Value - Current, Bits, "a difference"))
    return E;
  Dyadic Step = Dyadic::fromUnsigned(Goal.topMultiple(Spec));
  Current = Value + Nodes.value(Nodes.bit(Signed.back(), 7)) *
                        (Step - Dyadic::powerOfTwo(Bits));
  Bounds = {std::min<Dyadic>(0, Bounds.Min + Step),
            std::max(Bounds.Max, Step - 1)};
  return Error::success();
}

Expected<std::vector<NodeId>>
ResidueProof::assumeResult(const Contract &Callee, Facts::OperandReader Read) {
  const Residue &Inner = *Callee.as<Residue>();
  if (!(Inner.Modulus == Goal.Modulus) || Inner.needsReduced(Callee))
    return createStringError(
        "the callee has another modulus, or needs reduced operands");
  if (Error E = Known.proveZero(Known.sumOfTerms(Callee, Read) - Current,
                                "the callee's operand"))
    return E;
  std::vector<NodeId> Result(Callee.Result.bytes());
  for (NodeId &Byte : Result)
    Byte = Nodes.atom(Node::Kind::Part);
  Current = Known.spelledOut(Result);
  Bounds = {0, greatestResult(Callee)};
  return Result;
}

Error ResidueProof::proveResult(Bytes Result) {
  // The number is whole, so a bound may overshoot by a fraction.
  if (!(Dyadic(-1) < Bounds.Min && Bounds.Max < greatestResult(Spec) + 1))
    return createStringError("no hints show that the result is in range");
  return Known.proveCongruent(Known.spelledOut(Result) - Current,
                              static_cast<int>(Spec.Result.Bits), "the result");
}

Error karat::proveResult(const Residue &, const Evidence &E,
                         const Returned &Found) {
  return E.Residues->proveResult(Found.Outputs);
}

Expected<std::vector<NodeId>> karat::assumeResult(const Residue &,
                                                  const Evidence &E) {
  if (!E.Residues)
    return createStringError(
        "only a modular operation may call one, and on every path");
  return E.Residues->assumeResult(E.Spec, E.Input);
}
