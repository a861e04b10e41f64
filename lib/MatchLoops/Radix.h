// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How a program keeps a long number in memory.

#ifndef KARAT_MATCHLOOPS_RADIX_H
#define KARAT_MATCHLOOPS_RADIX_H

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Instruction;
class Loop;
} // namespace llvm

namespace karat::limbs {

/// Each limb of Bytes bytes holds Bits bits of the number. Whole limbs of any
/// size count as bytes.
struct Radix {
  unsigned Bytes = 1, Bits = 8;
  /// A short limb may also be negative, down to -2^Bits.
  bool IsSigned = false;

  bool isShort() const { return Bits < 8 * Bytes; }
  int64_t bitsIn(int64_t Size) const { return Size / Bytes * Bits; }
};

/// If \p I shifts a sum right, and a mask nearby keeps as many bits as it
/// drops, their number. Otherwise 0.
unsigned splitsAt(const llvm::Instruction &I);

/// Whether \p I multiplies a number that was widened with its sign.
bool hasSignedFactor(const llvm::Instruction &I);

/// The ones to try for the nest \p L, the likeliest first.
llvm::SmallVector<Radix, 2> guessRadices(const llvm::Loop &L);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_RADIX_H
