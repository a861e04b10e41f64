// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//

#include "Unrolled/Combination.h"
#include "Unrolled/RowAdder.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

/// The digits of a constant that one product takes.
constexpr unsigned MaxFactorDigits = 4;
/// Bytes times digits of a greater sum may fill half of the next column.
constexpr unsigned MaxSmallDigits = 100;

Number PartPlans::multiply(Job J, StringRef Role) {
  size_t Own = Next++;
  Root.Children.resize(std::max(Root.Children.size(), Next));
  // The list of children may grow meanwhile.
  Plan Node = std::move(Root.Children[Own]);
  Number Result = karat::multiply(C, Node, std::move(J), Role);
  Root.Children[Own] = std::move(Node);
  return Result;
}

unsigned PartPlans::blockSize(bool WithProducts) const {
  constexpr unsigned ForRows[] = {8, 4, 6, 12, 16, 5, 7, 11},
                     ForProducts[] = {4, 6, 8, 3};
  return WithProducts ? ForProducts[Root[Knob::Piece]]
                      : ForRows[Root[Knob::Order]];
}

static unsigned byteOf(const APInt &Value, unsigned Index) {
  return Value.zext(Value.getBitWidth() + 8 * Index + 8)
      .extractBitsAsZExtValue(8, 8 * Index);
}

void Combination::add(NumberRef X, unsigned Column, ValueId Flip) {
  if (!X.empty())
    Parts.push_back({Number(X), Column, {}, /*Negative=*/false, Flip});
}

void Combination::subtract(NumberRef X, unsigned Column) {
  if (!X.empty())
    Parts.push_back({Number(X), Column, {}, /*Negative=*/true});
}

void Combination::addConstant(const APInt &Value) {
  add(Plans->builder().operand(Operand::constant(Value)));
}

void Combination::addMultiple(NumberRef X, const APInt &Factor) {
  APInt Rest = Factor.zext(Factor.getBitWidth() + 16);
  for (unsigned Column = 0; !X.empty() && !Rest.lshr(8 * Column).isZero();) {
    SmallVector<uint8_t, 4> Digits;
    while (Digits.size() < MaxFactorDigits &&
           byteOf(Rest, Column + Digits.size()) % 255)
      Digits.push_back(byteOf(Rest, Column + Digits.size()));
    if (byteOf(Rest, Column) == 255) {
      subtract(X, Column);
      Rest += APInt::getOneBitSet(Rest.getBitWidth(), 8 * Column);
    } else if (Digits.size() == 1 && Digits[0] <= 2) {
      for (unsigned Times = 0; Times < Digits[0]; ++Times)
        add(X, Column);
    } else if (!Digits.empty()) {
      Parts.push_back({Number(X), Column, Digits});
    }
    Column += std::max<size_t>(1, Digits.size());
  }
}

Combination Combination::takeFrom(unsigned Column) {
  Combination Upper(*Plans);
  unsigned TopDigits = 0;
  for (const Part &P : Parts)
    TopDigits += P.Factor.empty() ? 0 : P.Factor.back() + 1;
  for (Part &P : Parts) {
    unsigned Reach = P.Column;
    if (!P.Factor.empty())
      Reach += P.Factor.size() - (TopDigits <= MaxSmallDigits);
    unsigned Staying = Column - std::min(Column, Reach);
    if (Staying >= P.Bytes.size())
      continue;
    Part &Taken = Upper.Parts.emplace_back(P);
    Taken.Bytes.erase(Taken.Bytes.begin(), Taken.Bytes.begin() + Staying);
    Taken.Column += Staying;
    P.Bytes.resize(Staying);
  }
  erase_if(Parts, [](const Part &P) { return P.Bytes.empty(); });
  return Upper;
}

unsigned Combination::lowestColumn() const {
  unsigned Lowest = ~0U;
  for (const Part &P : Parts)
    Lowest = std::min(Lowest, P.Column);
  return Lowest;
}

void Combination::dropColumns(unsigned Count) {
  for (Part &P : Parts)
    P.Column -= Count;
}

/// Adds the bytes of \p P that lie in the columns from \p Begin to \p End.
void Combination::addBlock(Part &P, unsigned Begin, unsigned End,
                           ColumnSum &Waiting, unsigned Width) {
  Builder &B = Plans->builder();
  Begin = std::max(Begin, P.Column);
  End = std::min<size_t>(End, P.Column + P.Bytes.size());
  if (Begin >= End)
    return;
  MutableArrayRef<ValueId> Piece =
      MutableArrayRef(P.Bytes).slice(Begin - P.Column, End - Begin);
  if (P.Flip != NoValue)
    for (ValueId &V : Piece)
      V = B.isConstant(P.Flip) ? B.apply(Opcode::Com, V)
                               : B.apply(Opcode::Eor, V, P.Flip);
  if (P.Factor.empty()) {
    Waiting.add(Begin, Piece);
    return;
  }
  Number Digits;
  for (uint8_t Digit : P.Factor)
    Digits.push_back(B.constant(Digit));
  Waiting.add(Begin,
              Plans->multiply({Number(Piece), Digits,
                               Waiting.take(Begin, Width), Width - Begin},
                              "multiple of a constant"));
}

namespace {

/// A number to subtract, with the mask of its borrow between blocks.
struct Debt {
  Number Bytes;
  unsigned Column;
  ValueId Borrow = NoValue;
};

} // namespace

/// Takes \p Owed off the bytes of \p Total from \p Begin. A number that has
/// ended would leave a chain for its borrow alone, so one chain then takes the
/// count of all the borrows.
static void subtractBlock(Builder &B, SmallVectorImpl<Debt> &Owed,
                          Number &Total, unsigned Begin, bool Last) {
  const unsigned End = Total.size();
  auto HasEnded = [&](const Debt &D) {
    return D.Column + D.Bytes.size() <= End;
  };
  const bool Counts = any_of(Owed, HasEnded);
  ValueId Minus = NoValue;
  for (Debt &D : Owed) {
    if (D.Column >= End)
      continue;
    bool Carry = D.Borrow != NoValue;
    if (Carry)
      B.restoreCarry(std::exchange(D.Borrow, NoValue));
    for (unsigned I = std::max(Begin, D.Column); I < End; ++I)
      Total[I] = B.subtract(
          Total[I],
          I - D.Column < D.Bytes.size() ? D.Bytes[I - D.Column] : Zero,
          std::exchange(Carry, true));
    if (Last)
      continue;
    if (!Counts)
      D.Borrow = B.carryMask();
    else
      Minus = Minus == NoValue ? B.carryMask() : B.subtract(Minus, Zero, true);
  }
  erase_if(Owed, HasEnded);
  if (Minus != NoValue)
    Owed.insert(Owed.begin(), {{B.apply(Opcode::Neg, Minus)}, End});
}

Number Combination::sum(unsigned Width) {
  Builder &B = Plans->builder();
  auto IsProduct = [](const Part &P) { return !P.Factor.empty(); };
  const unsigned Block = Plans->blockSize(any_of(Parts, IsProduct));
  ColumnSum Waiting;
  Number Total;
  SmallVector<Debt> Owed;
  for (const Part &P : Parts)
    if (P.Negative)
      Owed.push_back({P.Bytes, P.Column});
  for (unsigned Begin = 0, End = 0; Begin < Width; Begin = End) {
    // A last block of one column would cost more in carries than it saves.
    End = Begin + Block + 1 >= Width ? Width : Begin + Block;
    for (bool Products : {false, true})
      for (Part &P : Parts)
        if (!P.Negative && IsProduct(P) == Products)
          addBlock(P, Begin, End, Waiting, Width);
    ColumnSum Due = Waiting.take(Begin, Width);
    Waiting.add(Begin,
                sumRows(B, Due, std::min(Due.bound(B).bytes(), Width - Begin)));
    append_range(Total, Waiting.take(Begin, End).number(End - Begin));
    Total.resize(End, Zero);
    subtractBlock(B, Owed, Total, Begin, /*Last=*/End == Width);
  }
  return Total;
}

Number Combination::sum() {
  const Builder &B = Plans->builder();
  Bound Most;
  for (const Part &P : Parts)
    for (auto [I, V] : enumerate(P.Bytes)) {
      unsigned Max = P.Negative ? 0 : P.Flip == NoValue ? B.max(V) : 255;
      Most.add(P.Column + I, P.Factor.empty() ? Max : 0);
      for (auto [J, Digit] : enumerate(P.Factor))
        Most.add(P.Column + I + J, uint64_t{Max} * Digit);
    }
  Number Total = sum(Most.bytes());
  while (!Total.empty() && Total.back() == Zero)
    Total.pop_back();
  return Total;
}

Sum Combination::describe() const {
  Sum Form;
  for (const Part &P : Parts) {
    APInt Factor(8 * MaxFactorDigits, P.Factor.empty());
    for (auto [I, Digit] : enumerate(P.Factor))
      Factor.insertBits(Digit, 8 * I, 8);
    appendMultiple(Form, Plans->builder(), P.Bytes, Factor, P.Column,
                   P.Negative);
  }
  return Form;
}

void karat::appendMultiple(Sum &Form, const Builder &B, NumberRef X,
                           const APInt &Factor, unsigned Column,
                           bool Negative) {
  // A piece of the factor times a constant byte fits a coefficient.
  constexpr unsigned PieceBytes = 6;
  ColumnSum Row;
  Sum Plain;
  Row.add(Column, X);
  Row.describe(B, Plain);
  APInt Rest = Factor.zext(Factor.getBitWidth() + 8 * PieceBytes);
  for (unsigned Shift = 0; !Rest.isZero(); Shift += PieceBytes) {
    auto Piece = int64_t(Rest.extractBitsAsZExtValue(8 * PieceBytes, 0));
    Rest.lshrInPlace(8 * PieceBytes);
    for (const Summand &S : Plain)
      if (Piece)
        Form.push_back({S.Coefficient * (Negative ? -Piece : Piece),
                        S.Shift + Shift, S.Factors});
  }
}
