// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A sum that is not added up yet: any number of bytes in each column.

#ifndef KARAT_UNROLLED_COLUMNSUM_H
#define KARAT_UNROLLED_COLUMNSUM_H

#include "RegAlloc/Builder.h"

namespace karat {

/// An upper bound on a sum, of any size.
class Bound {
public:
  void add(unsigned Column, uint64_t Amount);
  void addProduct(const Builder &B, NumberRef X, NumberRef Y);
  unsigned bytes() const { return Digits.size(); }
  unsigned topByte() const { return Digits.back(); }

private:
  llvm::SmallVector<uint8_t, 72> Digits;
};

class ColumnSum {
public:
  using Column = llvm::SmallVector<ValueId, 4>;

  /// Columns exist as soon as they are asked for.
  Column &operator[](unsigned Index) {
    if (Index >= Columns.size())
      Columns.resize(Index + 1);
    return Columns[Index];
  }
  NumberRef at(unsigned Index) const {
    return Index < Columns.size() ? NumberRef(Columns[Index]) : NumberRef();
  }
  /// One more than the highest column that holds a byte.
  unsigned width() const;

  void add(unsigned Offset, NumberRef Bytes);
  void add(unsigned Offset, const ColumnSum &Other);
  /// Removes columns [Begin, End), and returns them moved down to column 0.
  ColumnSum take(unsigned Begin, unsigned End);
  /// The first \p N columns, of which none holds more than one byte.
  Number number(unsigned N) const;

  Bound bound(const Builder &B) const;
  /// Appends its value to a claim's form.
  void describe(const Builder &B, Sum &Form) const;

private:
  std::vector<Column> Columns;
};

} // namespace karat

#endif // KARAT_UNROLLED_COLUMNSUM_H
