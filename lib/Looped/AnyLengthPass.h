// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The loops of a kernel that passes once along numbers of a run-time length,
// and that may hand a carry on in the flag.

#ifndef KARAT_LOOPED_ANYLENGTHPASS_H
#define KARAT_LOOPED_ANYLENGTHPASS_H

#include "Kernel/Invariant.h"
#include "Looped/Assembler.h"

namespace karat {

struct AnyLengthPass {
  /// The pair that holds the length, and is counted down. Where the length is
  /// in limbs, so is all that is called bytes here.
  unsigned Counter;
  /// A power of two. Above 1, the bytes beyond whole strides go first, and are
  /// counted in the upper register OddBytes.
  unsigned Stride, OddBytes;

  /// Divides the length. It changes the carry.
  void prepare(Assembler &A) const;
  /// \p Round does so many bytes after those that are done. \p HoldsAt is given
  /// the bytes that are done, and need not fill in the loop's own counters.
  void run(Assembler &A, llvm::function_ref<Invariant(const Index &)> HoldsAt,
           llvm::function_ref<void(unsigned, const Index &)> Round) const;
};

} // namespace karat

#endif // KARAT_LOOPED_ANYLENGTHPASS_H
