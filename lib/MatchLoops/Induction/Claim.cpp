// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Induction/Claim.h"
#include "MatchLoops/LoopIdiom.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using Kind = Role::Kind;

Claim::Claim(const Nest &Code, const Effect &E, Index Length, Index Excess)
    : Code(Code), E(E), LimbBits(E.FirstLimbBits),
      LimbBytes(E.Limb.isShort() ? E.Limb.Bytes : E.FirstLimbBits / 8),
      Factors(E.Idiom->factors(E.Operands.size())), Bases(E.bases()),
      Length(std::move(Length)), Excess(std::move(Excess)) {
  if (!E.Operands.back().Home && E.Operands.back().Pieces.empty())
    Quotient = E.Operands.size() - 1;
}

Index Claim::of(Affine X) const {
  return X.Value + X.Slope * (Length - E.Lengths[0].Value) + X.Skew * Excess;
}

Stretch Claim::stretchAt(Value *Base, const Index &Low, const Index &High,
                         const Role &Holds) const {
  auto IsReversed = [&](const Effect::Array &A) {
    return A.At.Base == Base && A.ReversedLimb;
  };
  const bool Falls =
      any_of(E.Stores, [&](auto &Each) { return IsReversed(Each.To); }) ||
      any_of(concat<const Effect::Input>(E.Operands, E.Addends),
             [&](auto &In) { return In.Home && IsReversed(*In.Home); });
  return {Base,           Low,
          High,           Holds,
          int(LimbBytes), Falls ? -int(LimbBits) : int(LimbBits)};
}

bool Claim::mayWrite(const Value *Base) const {
  return is_contained(E.Dead, Base) ||
         any_of(E.Stores, [&](auto &Each) { return Each.To.At.Base == Base; });
}

bool Claim::mayChange(const Value *Base) const {
  return mayWrite(Base) || any_of(E.Addends, [&](const Effect::Input &In) {
           return In.Home && In.Home->At.Base == Base;
         });
}

/// Whether no stretch lies in the bytes of \p S.
static bool isFree(Path &P, const Stretch &S) {
  auto Old = P.State.read(S.Base, S.Low, S.High, P.Known);
  return Old && Old->size() == 1 && Old->front().Holds.What == Kind::Fixed;
}

void Claim::place(Path &P, const Effect::Input &In, const Role &Holds) {
  if (!P.require(In.Home.has_value(), "a number is not in memory"))
    return;
  const Index Low = of(In.Home->At.Offset), Bytes = of(In.Home->Bytes);
  Stretch S = stretchAt(In.Home->At.Base, Low, Low + Bytes, Holds);
  if (In.Home->ReversedLimb)
    S.Holds.At = of(In.Bits) - LimbBits;
  if (P.require(P.Known.isAtMost(1, Bytes) &&
                    In.Home->Bytes.isMultipleOf(LimbBytes) &&
                    In.Home->Bytes * LimbBits == In.Bits * LimbBytes &&
                    In.Home->ReversedLimb == (S.Slope < 0 ? LimbBytes : 0) &&
                    isFree(P, S),
                "its numbers overlap, or differ in their limbs"))
    P.State.write(std::move(S), LimbBits, P.Known);
}

void Claim::start(Path &P) {
  P.Next = Code.Request.Start;
  P.Products.resize(Factors.size());
  if (!P.require(!Factors.empty() && !E.Limb.IsSigned,
                 "it is not a sum of products of unsigned limbs"))
    return;
  for (auto [Number, In] : enumerate(E.Operands))
    if (Number != Quotient)
      place(P, In, {Kind::Limb, 0, nullptr, 0, unsigned(Number)});
  Role Addend{Kind::Part};
  Addend.Max = Dyadic::powerOfTwo(int(LimbBits)) - 1;
  Addend.Bits = 8 * LimbBytes;
  for (const Effect::Input &In : E.Addends)
    place(P, In, Addend);
}

bool Claim::mayOverlap(Value *X, Value *Y) const {
  return X != Y && Code.MayAlias(X, Y) &&
         none_of(E.MustBeApart, [&](const auto &Pair) {
           return std::minmax(X, Y) ==
                  std::minmax(Pair.first.At.Base, Pair.second.At.Base);
         });
}

/// Memory that is not tested to be apart may still be read before the first
/// write.
void Claim::noteAccess(Path &P, Value *Base, const Index &Low,
                       const Index &High, bool Writes) {
  P.require(P.Known.isWithin(Low, High - Low, -MaxOffset, MaxOffset),
            "an address is too far from its base");
  for (const auto &[X, Y] : E.MustBeApart)
    for (const Effect::Array *Tested : {&X, &Y})
      if (Tested->At.Base == Base)
        P.require(P.Known.isWithin(Low, High - Low, of(Tested->At.Offset),
                                   of(Tested->At.Offset + Tested->Bytes)),
                  "it touches bytes that the test for overlap leaves out");
  P.require(
      (!Writes || mayWrite(Base)) &&
          none_of(Written, [&](Value *Old) { return mayOverlap(Old, Base); }),
      "it touches memory that an earlier store may have changed");
  Accessed.insert(Base);
  if (Writes)
    Written.insert(Base);
}
