// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Induction/Claim.h"
#include "MatchLoops/LoopIdiom.h"
#include "MatchLoops/Outputs.h"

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

/// Whether no stretch lies in the bytes of \p S.
static bool isFree(Path &P, const Stretch &S) {
  auto Old = P.State.read(S.Base, S.Low, S.High, P.Known);
  return Old && Old->size() == 1 && Old->front().Holds.What == Kind::Fixed;
}

void Claim::place(Path &P, const Effect::Input &In, Role Holds) {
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

/// Adds the points (i, j) with \p Low <= i < \p High and 0 <= j < \p Top + Rise
/// * i, in steps of \p Step.
static void addRows(PointSum &Sum, const Index &Low, const Index &High,
                    const Index &Top, int Rise, int Step, Witness &Known) {
  // No witness has as many symbols.
  constexpr unsigned Row = 62, Column = 63;
  const Index I = Low + Step * Index::symbol(Row);
  PointSum Point;
  Point.add(I, Step * Index::symbol(Column));
  Sum.add(*Point.over(Column, (Top + Rise * I) / Step)
               ->over(Row, Known.quotient(High - Low, Step)));
}

/// Each pair of limbs must be multiplied once, unless it lies above the result.
void Claim::checkProducts(Path &P) const {
  const Index End = of(E.EndBit);
  for (auto [Pair, Done] : zip_equal(Factors, P.Products)) {
    const Affine X = E.Operands[Pair.first].Bits,
                 Y = E.Operands[Pair.second].Bits;
    // A product counts if it starts below the end, so that is rounded up.
    const Index Top = LimbBits * P.Known.quotient(End + LimbBits - 1, LimbBits);
    if (!P.require(X.isMultipleOf(LimbBits) && Y.isMultipleOf(LimbBits) &&
                       P.Known.isAtMost(of(X), Top) &&
                       P.Known.isAtMost(of(Y), Top),
                   "an operand is longer than the result"))
      return;
    const Index Whole = P.Known.isAtMost(of(X + Y), Top) ? of(X) : Top - of(Y);
    PointSum All, Missing;
    addRows(All, 0, Whole, of(Y), 0, int(LimbBits), P.Known);
    addRows(All, Whole, of(X), Top, -1, int(LimbBits), P.Known);
    Missing.add(All);
    Missing.add(Done, -1);
    if (Pair.first == Pair.second)
      Missing.add(Missing.mirrored());
    P.require(Missing.isProvedZero(),
              "a product of two limbs is missing or added twice");
  }
}

void Claim::checkKernelMayWrite(Path &P) const {
  const Effect::Array &To = E.Stores[*E.Direct].To;
  const Index Low = of(To.At.Offset), High = of(To.At.Offset + To.Bytes);
  bool IsApart = none_of(
      Accessed, [&](Value *Base) { return mayOverlap(Base, To.At.Base); });
  for (const auto &In : concat<const Effect::Input>(E.Operands, E.Addends))
    if (In.Home && In.Home->At.Base == To.At.Base && !In.Overwritten)
      IsApart &= P.Known.isAtMost(High, of(In.Home->At.Offset)) ||
                 P.Known.isAtMost(of(In.Home->At.Offset + In.Home->Bytes), Low);
  P.require(IsApart, "the result may overlap an operand");
}

namespace {

/// The bits [first, second) of the result.
using BitRange = std::pair<Index, Index>;

/// Parts that each fit a limb and do not overlap are the digits of their sum,
/// and its other digits are zero.
class Digits {
public:
  Digits(const Claim &C, Path &P) : C(C), P(P), End(C.of(C.E.EndBit)) {}

  /// Takes \p Count cells from \p Lowest, with the slope \p Slope.
  void add(const Role &Lowest, const Index &Count = 1, int Slope = 0);
  void checkApart();
  /// Whether \p Is, which fits a limb, is what the result has in \p Bits.
  bool agree(const Role &Is, const Index &Weight, const BitRange &Bits);

private:
  const Claim &C;
  Path &P;
  const Index End;
  SmallVector<BitRange> Taken;
};

} // namespace

void Digits::add(const Role &Lowest, const Index &Count, int Slope) {
  const Index Low = Lowest.At + std::min(Slope, 0) * (Count - 1);
  if (Lowest.What != Kind::Part || P.Known.isAtMost(End, Low))
    return;
  P.require(Lowest.Max < Dyadic::powerOfTwo(int(C.LimbBits)),
            "a carry is left in a limb");
  Taken.emplace_back(Low, Low + C.LimbBits * Count);
}

void Digits::checkApart() {
  sort(Taken, [&](const BitRange &X, const BitRange &Y) {
    return P.Known.valueOf(X.first) < P.Known.valueOf(Y.first);
  });
  Index Free = P.State.Floor;
  if (C.Quotient) {
    const Index Bits = C.of(C.E.Operands[*C.Quotient].Bits);
    P.require(Free == 0 && P.Known.isEqual(P.State.QuotientBits, Bits),
              "its quotient does not clear the low half");
    Free = Bits;
  }
  for (const auto &[Low, High] : Taken)
    P.require(P.Known.isAtMost(std::exchange(Free, High), Low),
              "two partial sums are never added");
}

bool Digits::agree(const Role &Is, const Index &Weight, const BitRange &Bits) {
  if (!P.Known.isWithin(Bits.first, Bits.second - Bits.first, P.State.Floor,
                        End))
    return false;
  if (Is.isZero())
    return all_of(Taken, [&](const BitRange &Other) {
      return P.Known.isAtMost(Other.second, Bits.first) ||
             P.Known.isAtMost(Bits.second, Other.first);
    });
  return (Is.What == Kind::Part || Is.What == Kind::Copy) &&
         P.Known.isEqual(Is.At, Weight);
}

/// Whether \p Piece, of the array that \p Store writes, holds what it writes.
static bool holdsStored(const Claim &C, Path &P, Digits &Result,
                        const Effect::Store &Store, const Stretch &Piece) {
  if (Store.Fills) {
    const Effect::Scalar &Byte = C.E.Scalars[*Store.Stored];
    return Piece.Holds.isZero() && Byte.Number == 0 &&
           Byte.From == Effect::Scalar::Kind::Constant;
  }
  const bool Falls = Store.To.ReversedLimb;
  const Index Low = C.of(Store.To.At.Offset), High = Low + C.of(Store.To.Bytes),
              Below = Falls ? High - Piece.High : Piece.Low - Low,
              Size = Piece.High - Piece.Low;
  const Index Skipped = P.Known.quotient(Below, C.LimbBytes),
              Count = P.Known.quotient(Size, C.LimbBytes),
              First = C.of(Store.Position) + C.LimbBits * Skipped,
              End = First + C.LimbBits * Count;
  return C.LimbBytes * Skipped == Below && C.LimbBytes * Count == Size &&
         (!Falls || Store.To.ReversedLimb == C.LimbBytes) &&
         (!Piece.CellBytes || (Piece.CellBytes == int(C.LimbBytes) &&
                               (Piece.Slope < 0) == Falls)) &&
         Result.agree(Piece.Holds, Falls ? End - C.LimbBits : First,
                      {First, End});
}

void Claim::finish(Path &P, ArrayRef<ClaimedDigit> Claimed) {
  checkProducts(P);
  if (E.Direct)
    checkKernelMayWrite(P);
  SmallVector<Value *, 1> Born, Dead;
  for (const Event &Marker : findLifetimes(P.Markers))
    (Marker.What == Event::Kind::LifetimeStart ? Born : Dead)
        .push_back(Marker.At.Base);
  P.require(Born == E.Born && Dead == E.Dead,
            "its local arrays live for another time");

  Digits Result(*this, P);
  for (const Role &Each : P.State.Variables)
    Result.add(Each);
  for (const Stretch &S : P.State.Memory)
    if (S.CellBytes)
      Result.add(S.Holds, S.cells(P.Known), S.Slope);
  Result.checkApart();
  for (const auto &[Is, Low, Bits] : Claimed)
    P.require(Is.Max < Dyadic::powerOfTwo(int(Bits)) &&
                  Result.agree(Is, Low, {Low, Low + Bits}),
              "a value is not the part of the result that it was in the trace");

  for (const Effect::Store &Each : E.Stores) {
    if (Each.Stored && !Each.Fills)
      continue;
    const Stretch Checked{Each.To.At.Base, of(Each.To.At.Offset),
                          of(Each.To.At.Offset + Each.To.Bytes)};
    auto Pieces =
        P.State.read(Checked.Base, Checked.Low, Checked.High, P.Known);
    if (!P.require(P.Known.isAtMost(1, Checked.High - Checked.Low) && Pieces &&
                       all_of(*Pieces,
                              [&](const Stretch &S) {
                                return S.Written &&
                                       holdsStored(*this, P, Result, Each, S);
                              }),
                   "an array does not end up as it did in the trace"))
      return;
    P.State.write(Checked, LimbBits, P.Known);
  }
  P.require(all_of(P.State.Memory,
                   [&](const Stretch &S) {
                     return !S.Written || is_contained(E.Dead, S.Base);
                   }),
            "it writes more than it did in the trace");
}
