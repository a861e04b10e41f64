// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Faults of the back end that Karat's own IR stays clear of. The passes of
// Passes.def cannot be relied on for that: IR from `opt` may go to an `llc`
// that has no plugin.

#ifndef KARAT_CODEGEN_QUIRKS_H
#define KARAT_CODEGEN_QUIRKS_H

#include "llvm/IR/IRBuilder.h"

namespace karat {

/// At -O0 the back end gets `ashr i32 x, 31` wrong, and so `sext` to i64 too.
inline bool canExtendSigns(const llvm::Function &F) { return !F.hasOptNone(); }

/// \p Sum, plus one if \p V is negative.
inline llvm::Value *addSignBit(llvm::IRBuilderBase &B, llvm::Value *Sum,
                               llvm::Value *V) {
  unsigned Top = V->getType()->getIntegerBitWidth() - 1;
  return canExtendSigns(*B.GetInsertBlock()->getParent())
             ? B.CreateSub(Sum, B.CreateAShr(V, Top))
             : B.CreateAdd(Sum, B.CreateLShr(V, Top));
}

/// The width to cut a sum of \p Bytes bytes to. The back end gets the carry
/// wrong when the top of a long addition is a lone byte.
constexpr unsigned safeSumBytes(unsigned Bytes) { return Bytes + Bytes % 2; }

/// Readies \p I for a kernel with fixed registers just before it. The register
/// allocator of -O0 can run out if it has to load operands from a large frame
/// while those are taken, but between blocks it spills everything.
inline void makeRoomForKernel(llvm::Instruction &I) {
  if (I.getFunction()->hasOptNone())
    I.getParent()->splitBasicBlock(&I);
}

} // namespace karat

#endif // KARAT_CODEGEN_QUIRKS_H
