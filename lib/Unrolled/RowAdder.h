// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Adds up whole rows of bytes. The carries and borrows that reach one chosen
// column are merged there into a small signed number, so that a single ripple
// serves them all.

#ifndef KARAT_UNROLLED_ROWADDER_H
#define KARAT_UNROLLED_ROWADDER_H

#include "Unrolled/ColumnSum.h"

namespace karat {

/// A row that is not simply added.
struct SignedRow {
  enum class Kind : uint8_t {
    Subtract,
    /// Subtracted where Mask is 255, and left out where it is 0.
    SubtractIf,
    /// Subtracted where Mask is 255, and added where it is 0.
    NegateIf,
    /// The same by a branch; with no Mask, on the T flag.
    BranchIf,
    /// Likewise, but subtracted where the bit is clear.
    BranchUnless,
  };
  Kind How;
  unsigned Offset;
  Number Bytes;
  ValueId Mask = NoValue;
  /// For NegateIf: the carry flag already holds the mask's bit.
  bool CarryReady = false;
};

class RowAdder {
public:
  /// Works on \p Bytes modulo 256^N. Carries are merged at column \p Top; with
  /// \p Downward the last chain, which goes on as the ripple, is a subtraction.
  /// Below Top, \p Block columns are finished at a time, or all if it is 0.
  RowAdder(Builder &B, ColumnSum &Bytes, unsigned N, unsigned Top,
           bool Downward = false, unsigned Block = 0)
      : B(B), Bytes(Bytes), N(N), Top(std::min(Top, N)), Downward(Downward),
        Block(Block) {}

  /// Adds 1 in column Top where \p Mask is 255.
  void addAtTop(ValueId Mask);

  /// Subtracts \p Rows, and adds up the columns below Top but for some carries,
  /// which stay in the heap.
  void compress(llvm::ArrayRef<SignedRow> Rows);

  /// The whole sum with \p Rows.
  Number finish(llvm::ArrayRef<SignedRow> Rows);

private:
  /// One carry chain: over a signed row, or over spare bytes of the heap.
  struct Lane {
    const SignedRow *Row = nullptr;
    ValueId Mask = NoValue;
    /// A carry is pending: in the flag, or between blocks in Saved.
    bool Carry = false;
    ValueId Saved = NoValue;

    bool is(SignedRow::Kind K) const { return Row && Row->How == K; }
    bool branches() const {
      return is(SignedRow::Kind::BranchIf) || is(SignedRow::Kind::BranchUnless);
    }
    bool subtracts() const {
      return is(SignedRow::Kind::Subtract) || is(SignedRow::Kind::SubtractIf);
    }
  };

  llvm::SmallVector<Lane, 4> makeLanes(llvm::ArrayRef<SignedRow> Rows) const;
  void sweep(llvm::ArrayRef<SignedRow> Rows, bool Last);
  void advance(Lane &L, unsigned Column, bool Last);
  ValueId nextByte(Lane &L, unsigned Column);
  void mergeCarry(const Lane &L);
  void mergeMask(ValueId Mask, bool Negative);
  void extendMerged();
  void ripple(bool Carry);

  Builder &B;
  ColumnSum &Bytes;
  unsigned N, Top;
  bool Downward;
  unsigned Block;

  /// What the ripple adds, or subtracts if Downward: a number from Least to
  /// Most, with its sign extension once that is known.
  ValueId Merged = Zero, Extension = Zero;
  int Least = 0, Most = 0;
};

/// \p Bytes and \p Rows added up modulo 256^N, each chain to its own end.
inline Number sumRows(Builder &B, ColumnSum &Bytes, unsigned N,
                      llvm::ArrayRef<SignedRow> Rows = {}) {
  return RowAdder(B, Bytes, N, N).finish(Rows);
}

/// 2 * \p X modulo 256^N.
Number doubled(Builder &B, NumberRef X, unsigned N);

} // namespace karat

#endif // KARAT_UNROLLED_ROWADDER_H
