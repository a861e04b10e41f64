// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unrolled/ColumnSum.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

void Bound::add(unsigned Column, uint64_t Amount) {
  for (; Amount; Amount >>= 8, ++Column) {
    if (Column >= Digits.size())
      Digits.resize(Column + 1);
    Amount += Digits[Column];
    Digits[Column] = uint8_t(Amount);
  }
}

void Bound::addProduct(const Builder &B, NumberRef X, NumberRef Y) {
  SmallVector<uint64_t, 72> Sums(X.size() + Y.size());
  for (auto [I, P] : enumerate(X))
    for (auto [J, Q] : enumerate(Y))
      Sums[I + J] += uint64_t(B.max(P)) * B.max(Q);
  for (auto [Column, Amount] : enumerate(Sums))
    add(Column, Amount);
}

unsigned ColumnSum::width() const {
  unsigned Width = Columns.size();
  while (Width && Columns[Width - 1].empty())
    --Width;
  return Width;
}

void ColumnSum::add(unsigned Offset, NumberRef Bytes) {
  for (auto [I, V] : enumerate(Bytes))
    if (V != Zero)
      (*this)[Offset + I].push_back(V);
}

void ColumnSum::add(unsigned Offset, const ColumnSum &Other) {
  for (auto [I, Bytes] : enumerate(Other.Columns))
    (*this)[Offset + I].append(Bytes);
}

ColumnSum ColumnSum::take(unsigned Begin, unsigned End) {
  ColumnSum Part;
  for (unsigned I = Begin; I < std::min<size_t>(End, Columns.size()); ++I)
    Part.Columns.push_back(std::exchange(Columns[I], {}));
  return Part;
}

Number ColumnSum::number(unsigned N) const {
  Number Bytes;
  for (unsigned I = 0, End = std::min(N, width()); I < End; ++I) {
    assert(Columns[I].size() <= 1 && "the column is not added up");
    Bytes.push_back(Columns[I].empty() ? Zero : Columns[I].front());
  }
  return Bytes;
}

Bound ColumnSum::bound(const Builder &B) const {
  Bound Total;
  for (auto [I, Bytes] : enumerate(Columns))
    for (ValueId V : Bytes)
      Total.add(I, B.max(V));
  return Total;
}

void ColumnSum::describe(const Builder &B, Sum &Form) const {
  std::vector<NamedNumber> Rows;
  for (auto [I, Bytes] : enumerate(Columns))
    for (auto [Row, V] : enumerate(Bytes)) {
      if (B.isConstant(V)) {
        Form.push_back({B.max(V), unsigned(I), {}});
        continue;
      }
      Rows.resize(std::max(Rows.size(), Row + 1));
      Rows[Row].resize(I, Zero);
      Rows[Row].push_back(V);
    }
  for (NamedNumber &Row : Rows)
    if (!Row.empty())
      Form.push_back({1, 0, {{std::move(Row)}}});
}
