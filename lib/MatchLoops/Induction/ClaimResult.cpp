// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The end of a path. If all limb products were done once, the parts add up to
// the result. It remains to see that they are its digits, each in its place.

#include "MatchLoops/Induction/Claim.h"
#include "MatchLoops/Outputs.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using Kind = Role::Kind;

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
