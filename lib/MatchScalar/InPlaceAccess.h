// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which operands of a wide product can be read, and whether its result can be
// written, where the program keeps them. In
//
//     %x = load i256, ptr %a
//     %p = mul i512 (zext %x), (zext %y)
//     store i512 %p, ptr %r
//
// a kernel reads %a and writes %r, while %y needs a copy in the frame.

#ifndef KARAT_MATCHSCALAR_INPLACEACCESS_H
#define KARAT_MATCHSCALAR_INPLACEACCESS_H

#include "MatchScalar/Formula.h"

#include "llvm/IR/Instructions.h"

namespace llvm {
class AAResults;
} // namespace llvm

namespace karat {

struct OperandAccess {
  /// The plain load from RAM that gives its bytes, if any.
  llvm::LoadInst *Load = nullptr;
  /// That memory is unchanged when the kernel runs.
  bool InPlace = false;
};

struct MemoryAccesses {
  /// The plain store to RAM that is the only use of the result, if any. The
  /// kernel then runs in its place, and otherwise in the root's.
  llvm::StoreInst *Store = nullptr;
  OperandAccess A, B;
  /// The store may overlap an operand that is read in place.
  bool MayOverlap = false;
};

/// \p F has one product. Changes nothing.
MemoryAccesses findMemoryAccesses(const Formula &F, llvm::AAResults &AA);

} // namespace karat

#endif // KARAT_MATCHSCALAR_INPLACEACCESS_H
