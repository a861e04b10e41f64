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
/// The number of the round, for the last loop entered that has this \p Depth.
inline Index round(unsigned Depth) { return Index::symbol(Rounds + Depth); }
} // namespace symbols

/// How far a kernel has come.
struct Progress {
  /// A height in Written for bytes that are zero.
  static constexpr int Cleared = -1;
  /// For each offset i of the result, how many times its byte counts, which is
  /// 2 if it is still to be doubled. It is 0 until the byte is written.
  StepFunction Written;
  /// How many times the product of the bytes at i and j has been added. In a
  /// square, i and j may change places.
  StepFunction Products;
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
  /// The label at which a round begins.
  int Label = 0;
};

} // namespace karat

#endif // KARAT_KERNEL_INVARIANT_H
