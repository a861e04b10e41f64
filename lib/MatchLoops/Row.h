// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Loops that pass once along long numbers. Each is recognized by proving one
// round as a step, so it may have any length.

#ifndef KARAT_MATCHLOOPS_ROW_H
#define KARAT_MATCHLOOPS_ROW_H

#include "MatchLoops/Round.h"

namespace karat::limbs {

/// The streams of a round stand for whole numbers here.
struct Row {
  enum class Kind : uint8_t {
#define KARAT_ROW_IDIOM(Name, ...) Name,
#include "MatchLoops/RowIdioms.def"
  };
  Kind What{};
  /// Into the round's streams.
  llvm::SmallVector<unsigned, 2> Operands;
  std::optional<unsigned> Result;
  /// For a shift, its distance to the left.
  int Distance = 0;
  /// For a multiple, its factor, which is fixed before the loop, and whether it
  /// is taken from the first operand.
  llvm::Value *Factor = nullptr;
  unsigned FactorBytes = 0;
  bool Subtracts = false;
  /// For short limbs, the bits that each keeps.
  unsigned LimbBits = 0;
  /// The size of the carry at the start, or 0 if it is zero. Without a factor
  /// it is a bit.
  unsigned CarryBytes = 0;

  /// A value that is used afterwards is Offset + Step * the last carry, and
  /// perhaps the last limb of the result too.
  struct LiveOut {
    llvm::APInt Offset, Step;
    bool AddsLimb = false;
  };
  llvm::SmallVector<LiveOut, 1> LiveOuts;
};

#define KARAT_ROW_IDIOM(Name, ...)                                             \
  std::optional<Row> match##Name(Round &, Row, llvm::Value *FirstCarry);
#include "MatchLoops/RowIdioms.def"

/// Sets the factor of \p Claim and its size, if \p R multiplies by a value that
/// is fixed before the loop.
bool findFactor(const Round &R, Row &Claim);

/// Changes nothing but the graph of \p R.
std::optional<Row> matchRow(Round &R);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_ROW_H
