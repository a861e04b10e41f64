// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the variables and the memory of a nest hold between two rounds, in terms
// that do not grow with its length.
//
// The partial sums are its *parts*. Each has a weight, and at any time the
// parts, each times 2^weight, add up to the addends plus the limb products done
// so far, modulo the size of the result.

#ifndef KARAT_MATCHLOOPS_INDUCTION_NESTSTATE_H
#define KARAT_MATCHLOOPS_INDUCTION_NESTSTATE_H

#include "Algebra/Dyadic.h"
#include "Algebra/Witness.h"

#include <vector>

namespace llvm {
class Value;
} // namespace llvm

namespace karat::limbs {

/// What is known of one value.
struct Role {
  enum class Kind : uint8_t {
    Unknown,
    Number,  ///< At, modulo the value's size.
    Pointer, ///< At bytes from Base.
    Fixed,   ///< What lay At bytes from Base at the start; with no Bytes, Base.
    Limb,    ///< The limb of Operand from bit At.
    Part,    ///< A part of weight At.
    Copy,    ///< The same number as a part of weight At.
    Alias,   ///< What lies At bytes from Base now; with no Bytes, Base.
  };
  Kind What = Kind::Unknown;
  Index At{};
  llvm::Value *Base = nullptr;
  unsigned Bytes = 0, Operand = 0;
  /// The value is 2^Shift times that.
  unsigned Shift = 0;
  /// As in Content.
  bool InBounds = true, IsLimit = false;
  /// For a part or a copy, the most that it is, and the bits of its variable.
  Dyadic Max{};
  unsigned Bits = 0;
  /// The most by which a part exceeds the one that was in its place a step ago.
  std::optional<Dyadic> Growth{};

  bool hasWeight() const {
    return What == Kind::Limb || What == Kind::Part || What == Kind::Copy;
  }
  bool isZero() const { return What == Kind::Number && At == 0; }
  /// The same but for At and the bounds.
  bool isLike(const Role &Other) const;
};

/// The bytes [Low, High) from Base, of which there may be none.
struct Stretch {
  llvm::Value *Base = nullptr;
  Index Low, High;
  /// The role of the lowest cell. Zeros and unknown bytes have no cells.
  Role Holds{};
  int CellBytes = 0;
  /// By how much the weight rises from cell to cell.
  int Slope = 0;
  bool Written = false;

  Index cells(Witness &Known) const {
    return Known.quotient(High - Low, CellBytes);
  }
};

struct NestState {
  /// For each value that is live.
  std::vector<Role> Variables;
  /// Those of one base are adjacent here, and in order. Other memory is as it
  /// was at the start.
  std::vector<Stretch> Memory;
  /// Parts that were dropped add up to less than 2^Floor.
  Index Floor;
  /// The bits of a Montgomery quotient that are known.
  Index QuotientBits;

  /// The stretches that make up the bytes [Low, High), with fixed ones for the
  /// gaps. None if that would cut a cell.
  std::optional<llvm::SmallVector<Stretch, 1>> read(llvm::Value *Base,
                                                    const Index &Low,
                                                    const Index &High,
                                                    Witness &Known) const;
  /// Whole cells must be replaced. Limbs have \p LimbBits bits.
  void write(Stretch New, unsigned LimbBits, Witness &Known);
  /// For when parts change.
  void forgetCopies();

  /// Whether the states differ only in indices() and in bounds.
  bool isLike(const NestState &Other) const;
  llvm::SmallVector<Index *, 32> indices();
  llvm::SmallVector<Role *, 16> roles();

private:
  void mergeStretches(unsigned LimbBits);
};

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_INDUCTION_NESTSTATE_H
