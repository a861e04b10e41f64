// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What holds each time a loop of a kernel with a run-time length begins a
// round. Like hints, invariants are not trusted: the prover checks them.
//
// The arithmetic part is a balance. The result's bytes so far and the carries
// in registers, each at its weight, add up to the products of bytes that have
// been done, and to the contract's other terms at the offsets written so far.

#ifndef KARAT_KERNEL_INVARIANT_H
#define KARAT_KERNEL_INVARIANT_H

#include "Algebra/Index.h"

namespace karat {

/// The symbols that an invariant may use.
namespace symbols {
enum : unsigned { Length, First, Second, Pointers, Rounds = Pointers + 32 };

inline Index length() { return Index::symbol(Length); }
/// An offset in the result, or in the first factor of a product.
inline Index i() { return Index::symbol(First); }
/// An offset in the second factor.
inline Index j() { return Index::symbol(Second); }
/// What the pair \p Reg pointed to on entry to the kernel.
inline Index pointer(unsigned Reg) { return Index::symbol(Pointers + Reg); }
inline bool isPointer(unsigned Symbol) {
  return Symbol >= Pointers && Symbol < Rounds;
}
/// The lowest byte of a frame whose size depends on the length. No pointer is
/// in an odd register, so its object can have such a number.
constexpr unsigned FrameObject = 1;
inline Index frame() { return pointer(FrameObject); }
/// The number of the round, for the last loop entered that has this \p Depth.
inline Index round(unsigned Depth) { return Index::symbol(Rounds + Depth); }
} // namespace symbols

/// How far a kernel has come.
struct Progress {
  /// A height in Written for bytes that are zero.
  static constexpr int Cleared = -1;
  /// One for bytes that a Montgomery reduction has made zero without storing
  /// that.
  static constexpr int Cancelled = -2;
  /// For each offset i of the result, how many times its byte counts, which is
  /// 2 if it is still to be doubled. It is 0 until the byte is written.
  StepFunction Written;
  /// How many times the product of the bytes at i and j has been added. In a
  /// square, i and j may change places.
  StepFunction Products;
};

/// A place where some registers take on a meaning that no store shows. The
/// first three kinds are for Montgomery reductions.
struct Landmark {
  enum class Kind : uint8_t {
    NextStage,    ///< The registers, if any, have the last stage's carry.
    Quotient,     ///< They are new bytes of the quotient, from Offset up.
    Cancellation, ///< They are the bytes that the newest quotient made zero.
    Difference,   ///< It is the byte at Offset of a comparison's difference.
    Remainder,    ///< It holds the bits that are shifted out of the result.
  };
  Kind What;
  unsigned Reg = 0, Bytes = 0;
  Index Offset{};
};

struct Invariant {
  /// Numbers that stand for flags among those of registers.
  static constexpr unsigned CarryFlag = 32, TFlag = 33;

  /// Registers that hold a counter or an address, modulo their size.
  struct Counter {
    unsigned Reg, Bytes;
    Index Value;
  };
  /// Registers, lowest first, that count Factor times at a weight of
  /// 256^Offset.
  struct Carry {
    llvm::SmallVector<unsigned, 12> Regs;
    Index Offset;
    int Factor = 1;
    /// Products pile up in them, and the loop is too short to fill the top
    /// byte.
    bool Accumulates = false;
    /// The most that each of them holds.
    uint8_t Max = UINT8_MAX;
  };

  /// How many loops are around this one.
  unsigned Depth = 0;
  /// The number of a round is below this.
  Index Rounds;
  /// Registers that no instruction of the loop writes need no mention.
  llvm::SmallVector<Counter, 4> Counters;
  llvm::SmallVector<Carry, 2> Carries{};
  Progress Done{};

  /// In place of Carries and Done: the result begins with the whole product of
  /// this many bytes of each factor.
  std::optional<Index> WholeProductOf{};
  /// The pair that holds the number of the first round, if that is not 0.
  std::optional<unsigned> StartsAt{};
  /// In place of all the above: no loop begins at the label.
  std::optional<Landmark> Marks{};
  /// The label at which a round begins.
  int Label = 0;
};

} // namespace karat

#endif // KARAT_KERNEL_INVARIANT_H
