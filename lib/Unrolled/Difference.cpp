// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unrolled/Difference.h"

using namespace karat;

Claim karat::absoluteClaim(NamedNumber Absolute, const NamedNumber &X,
                           const NamedNumber &Y, const NamedNumber &Raw,
                           ByteName Mask) {
  Factor S{{Mask}, /*TopBit=*/true};
  // The first form is plainly small enough, and the second is not negative.
  Sum Signed{
      {1, 0, {{X}}}, {-1, 0, {{Y}}}, {-2, 0, {S, {X}}}, {2, 0, {S, {Y}}}};
  Sum Unwrapped{
      {1, 0, {{Raw}}}, {-2, 0, {S, {Raw}}}, {1, unsigned(Raw.size()), {S}}};
  return {std::move(Absolute), {Signed, Unwrapped}};
}

Difference karat::subtractNumbers(Builder &B, Number X, Number Y,
                                  bool Absolute) {
  size_t Size = std::max(X.size(), Y.size());
  X.resize(Size, Zero);
  Y.resize(Size, Zero);
  Difference Raw;
  for (unsigned I = 0; I < Size; ++I)
    Raw.Bytes.push_back(B.subtract(X[I], Y[I], I > 0));
  Raw.Mask = B.carryMask();
  if (!Absolute)
    return Raw;
  // |X - Y| is (raw xor mask) - mask.
  Difference Result{{}, Raw.Mask};
  for (ValueId V : Raw.Bytes)
    Result.Bytes.push_back(B.subtract(B.apply(Opcode::Eor, V, Raw.Mask),
                                      Raw.Mask, !Result.Bytes.empty()));
  if (B.annotates())
    B.hint(absoluteClaim(asNames(Result.Bytes), asNames(X), asNames(Y),
                         asNames(Raw.Bytes), Raw.Mask));
  return Result;
}
