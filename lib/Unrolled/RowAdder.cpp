// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unrolled/RowAdder.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;
using RowKind = SignedRow::Kind;

/// Bytes up to this count carries, and are merged instead of chained.
constexpr unsigned MaxCarryCount = 15;

static ValueId popOrZero(ColumnSum::Column &Column) {
  return Column.empty() ? Zero : Column.pop_back_val();
}

/// Rows of either sign go first, as their bytes are free to be overwritten;
/// subtractions go last.
SmallVector<RowAdder::Lane, 4>
RowAdder::makeLanes(ArrayRef<SignedRow> Rows) const {
  SmallVector<Lane, 4> Lanes;
  for (const SignedRow &Row : Rows)
    Lanes.push_back({&Row, Row.Mask});
  size_t Height = 1;
  for (unsigned Column = 0; Column < Top; ++Column)
    Height = std::max(Height, Bytes.at(Column).size());
  Lanes.insert(find_if(Lanes, [](const Lane &L) { return L.subtracts(); }),
               Height - 1, Lane());
  return Lanes;
}

/// The byte that \p L brings to \p Column, or NoValue.
ValueId RowAdder::nextByte(Lane &L, unsigned Column) {
  if (!L.Row) {
    ColumnSum::Column &Waiting = Bytes[Column];
    if (Waiting.size() < 2)
      return NoValue;
    ValueId V = Waiting.front();
    Waiting.erase(Waiting.begin());
    return V;
  }
  if (Column < L.Row->Offset)
    return NoValue;
  unsigned Index = Column - L.Row->Offset;
  bool Inside = Index < L.Row->Bytes.size();
  if (L.is(RowKind::NegateIf)) {
    // -M is (M xor 255) + 1, with 255 in every byte above.
    if (Index == 0 && !L.Row->CarryReady)
      L.Mask = B.apply(Opcode::Asr, L.Mask);
    L.Carry |= Index == 0;
    return Inside ? B.apply(Opcode::Eor, L.Row->Bytes[Index], L.Mask) : L.Mask;
  }
  if (!Inside || L.Row->Bytes[Index] == Zero)
    return NoValue;
  ValueId V = L.Row->Bytes[Index];
  return L.is(RowKind::SubtractIf) && V != L.Mask
             ? B.apply(Opcode::And, V, L.Mask)
             : V;
}

void RowAdder::advance(Lane &L, unsigned Column, bool Last) {
  ValueId V = nextByte(L, Column);
  if (V == NoValue && !L.Carry)
    return;
  if (L.Saved != NoValue)
    B.restoreCarry(std::exchange(L.Saved, NoValue));
  ColumnSum::Column &Waiting = Bytes[Column];
  if (V == NoValue && !L.Row && !Last) {
    Waiting.insert(Waiting.begin(), B.carryByte());
    L.Carry = false;
    return;
  }
  if (V == NoValue)
    V = Zero;
  ValueId Total = popOrZero(Waiting);
  bool Carry = std::exchange(L.Carry, true);
  if (L.subtracts()) {
    Waiting.push_back(B.subtract(Total, V, Carry));
  } else if (L.branches()) {
    Waiting.push_back(B.addOrSubtract(Total, V, Carry));
  } else {
    Waiting.push_back(B.add(Total, V, Carry));
    L.Carry = L.Row || B.canOverflow(Total, V, Carry);
  }
}

/// Merges \p Mask, read as 0 or -1, or with \p Negative its negation.
void RowAdder::mergeMask(ValueId Mask, bool Negative) {
  if (Negative != Downward) {
    Merged = Merged == Zero ? B.apply(Opcode::Neg, Mask)
                            : B.subtract(Merged, Mask, false);
    ++Most;
  } else {
    Merged = Merged == Zero ? Mask : B.add(Merged, Mask, false);
    --Least;
  }
  Extension = NoValue;
}

void RowAdder::addAtTop(ValueId Mask) {
  if (Top < N)
    mergeMask(Mask, /*Negative=*/true);
}

void RowAdder::mergeCarry(const Lane &L) {
  if (!L.Carry)
    return;
  if (L.branches()) {
    // It comes first, and each arm knows the sign of its own carry.
    Merged = B.addOrSubtract(Zero, Zero, true);
    Extension = B.addOrSubtract(Zero, Zero, true);
    Least = -1;
    Most = 1;
    return;
  }
  if (L.is(RowKind::NegateIf) && Merged == Zero) {
    Merged = L.Mask;
    Least = -1;
    // The carry can only cancel the mask or stand alone.
    Merged = B.add(Merged, Zero, true);
    Most = 1;
  } else if (L.subtracts() == Downward) {
    Merged = B.add(Merged, Zero, true);
    ++Most;
  } else {
    Merged = Merged == Zero ? B.carryMask() : B.subtract(Merged, Zero, true);
    --Least;
  }
  Extension = NoValue;
}

/// Completes the signed number, taking in the carry counts of column Top.
void RowAdder::extendMerged() {
  if (Extension == NoValue) {
    if (Least == 0)
      Extension = Zero;
    else if (Least == -1 && Most == 0)
      Extension = Merged;
    else if (Least >= -2 && Most <= 1)
      Extension = B.apply(Opcode::Asr, Merged);
    else
      Extension = B.signMask(Merged);
  }
  ColumnSum::Column &Waiting = Bytes[Top];
  while (Waiting.size() > 1) {
    auto *Count =
        find_if(Waiting, [&](ValueId V) { return B.max(V) <= MaxCarryCount; });
    if (Count == Waiting.end())
      break;
    ValueId V = *Count;
    Waiting.erase(Count);
    if (Merged == Zero && !Downward) {
      Merged = V;
      continue;
    }
    bool Wraps = Downward || B.canOverflow(Merged, V, false);
    Merged = Downward ? B.subtract(Merged, V, false) : B.add(Merged, V, false);
    if (Wraps && Top + 1 < N)
      Extension = Downward ? B.subtract(Extension, Zero, true)
                           : B.add(Extension, Zero, true);
  }
}

void RowAdder::ripple(bool Carry) {
  for (unsigned Column = Top; Column < N; ++Column) {
    ValueId V = Column == Top ? Merged : Extension;
    if (V == Zero && !Carry)
      continue;
    ValueId Total = popOrZero(Bytes[Column]);
    Bytes[Column].push_back(Downward ? B.subtract(Total, V, Carry)
                                     : B.add(Total, V, Carry));
    Carry = Downward || B.canOverflow(Total, V, Carry);
  }
}

void RowAdder::sweep(ArrayRef<SignedRow> Rows, bool Last) {
  SmallVector<Lane, 4> Lanes = makeLanes(Rows);
  bool Ripples = Last && Top < N;
  bool Rippled = false;
  for (unsigned Begin = 0, End = 0; Begin < Top; Begin = End) {
    // Blocks are counted down from Top, so that they line up with the halves.
    End = Block ? Begin + (Top - Begin - 1) % Block + 1 : Top;
    for (Lane &L : Lanes) {
      bool GoesOn = Ripples && End == Top && &L == &Lanes.back() &&
                    (Downward ? L.subtracts() : !L.Row);
      if (GoesOn)
        extendMerged();
      for (unsigned Column = Begin; Column < End; ++Column)
        advance(L, Column, Last);
      if (End < Top) {
        if (L.Carry)
          L.Saved = B.carryMask();
      } else if (GoesOn) {
        ripple(L.Carry);
        Rippled = true;
      } else if (Top == N || !L.Carry) {
        continue;
      } else if (!L.Row && !Last) {
        ColumnSum::Column &Waiting = Bytes[Top];
        auto *Count = find_if(
            Waiting, [&](ValueId V) { return B.max(V) < MaxCarryCount; });
        if (Count == Waiting.end())
          Waiting.push_back(B.carryByte());
        else
          *Count = B.add(*Count, Zero, true);
      } else {
        mergeCarry(L);
      }
    }
  }
  if (Ripples && !Rippled) {
    extendMerged();
    ripple(false);
  }
}

void RowAdder::compress(ArrayRef<SignedRow> Rows) {
  sweep(Rows, /*Last=*/false);
}

Number RowAdder::finish(ArrayRef<SignedRow> Rows) {
  Lane First{Rows.empty() ? nullptr : &Rows.front()};
  bool Branches = First.branches();
  if (Branches)
    B.beginArms(Rows.front().Mask, First.is(RowKind::BranchUnless));
  sweep(Rows, /*Last=*/true);
  if (Branches)
    B.endArms();
  // A long addend leaves further rows above Top.
  return Top < N ? sumRows(B, Bytes, N) : Bytes.number(N);
}

Number karat::doubled(Builder &B, NumberRef X, unsigned N) {
  Number Twice;
  bool Carry = false;
  for (ValueId V : X.take_front(N)) {
    Twice.push_back(V == Zero && !Carry ? Zero : B.add(V, V, Carry));
    Carry = B.canOverflow(V, V, Carry);
  }
  if (Carry && Twice.size() < N)
    Twice.push_back(B.carryByte());
  return Twice;
}
