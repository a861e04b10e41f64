// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Proves a row of short limbs, one limb at a time.

#include "Verify/ResultRules.h"

using namespace llvm;
using namespace karat;

Error karat::proveLimb(const ShortRow &Kind, Facts &Known, Bytes Limb,
                       const Polynomial &Total, const Polynomial &Carry) {
  const Polynomial Own = Known.spelledOut(Limb);
  constexpr int CarryBits = 8 * ShortRow::LimbBytes;
  if (!Known.bound(Own).fitsUnsigned(int(Kind.Bits)) ||
      !Known.bound(Carry).fitsUnsigned(CarryBits))
    return createStringError("a limb or its carry may have too many bits");
  return Known.proveCongruent(Own + Carry.scaled(int(Kind.Bits)) - Total,
                              int(Kind.Bits) + CarryBits, "a limb");
}

/// The remainders are the carries out of the limbs.
Error karat::proveResult(const ShortRow &Kind, const Evidence &E,
                         const Returned &Found) {
  constexpr unsigned Size = ShortRow::LimbBytes;
  const std::vector<NodeId> Old = E.Input(E.Spec.Result),
                            Other = E.Input(E.Spec.Terms[1].A);
  if (Found.Remainder.size() != Old.size())
    return createStringError("the hints do not name a carry for each limb");
  const Polynomial Factor = E.Known.spelledOut(E.Input(*E.Spec.Terms[1].B));
  Polynomial Carry = E.Known.spelledOut(E.Input(E.Spec.Terms[2].A));
  for (size_t At = 0; At < Old.size(); At += Size) {
    auto LimbOf = [&](Bytes Number) {
      return E.Known.spelledOut(Number.slice(At, Size));
    };
    const Polynomial Total = LimbOf(Old) + LimbOf(Other) * Factor + Carry;
    Carry = LimbOf(Found.Remainder);
    if (Error Failure = proveLimb(Kind, E.Known, Found.Outputs.slice(At, Size),
                                  Total, Carry))
      return Failure;
  }
  return E.Known.proveResult(Found.Outputs.take_back(Size), Carry, 0, {});
}

Expected<std::vector<NodeId>> karat::assumeResult(const ShortRow &,
                                                  const Evidence &) {
  return createStringError("no kernel may call a row of short limbs");
}
