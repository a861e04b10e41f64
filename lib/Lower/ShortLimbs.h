// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Calls of the loops that turn short limbs into whole bytes and back. Their
// time depends on the number of limbs alone.

#ifndef KARAT_LOWER_SHORTLIMBS_H
#define KARAT_LOWER_SHORTLIMBS_H

#include "MatchLoops/Radix.h"

#include "llvm/IR/IRBuilder.h"

namespace karat::limbs {

/// Either may touch one byte below the packed number, and this many above it.
constexpr unsigned PackingMargin = 2;

struct PackedLimbs {
  /// Whether the limbs were all short.
  llvm::Value *Valid = nullptr;
  /// For signed limbs, a byte of 0, 1 or 2 that is yet to be subtracted just
  /// above the packed bits.
  llvm::Value *Borrow = nullptr;
};

/// Packs \p Count limbs, one at least, above \p Shift zero bits, at most seven.
PackedLimbs packLimbs(llvm::IRBuilderBase &B, Radix Limb, llvm::Value *To,
                      llvm::Value *From, llvm::Value *Count,
                      llvm::Value *Shift);

/// Takes \p Count limbs from bit \p Position up, which may be negative.
void unpackLimbs(llvm::IRBuilderBase &B, Radix Limb, llvm::Value *To,
                 llvm::Value *From, llvm::Value *Count, llvm::Value *Position);

} // namespace karat::limbs

#endif // KARAT_LOWER_SHORTLIMBS_H
