// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How each family of Operations.def fits its kernel to one call; private to
// this library.

#ifndef KARAT_LOWER_HEADERARGUMENTS_H
#define KARAT_LOWER_HEADERARGUMENTS_H

#include "Lower/KernelPool.h"
#include "Operations/Operations.h"

#include "llvm/IR/InstrTypes.h"

namespace karat {

/// A call as its kernel sees it.
struct Arrangement {
  Contract Spec;
  /// The positions of the arguments to pass on, but for a run-time length.
  /// Integers are cut or extended to what the kernel takes.
  llvm::SmallVector<unsigned, 6> Arguments;
  /// One of them of which only the lowest bit counts.
  std::optional<unsigned> Flag = std::nullopt;
};

/// Specializes \p Op, which has its length, by what is known at \p Call, and
/// drops the arguments that this makes needless from \p A. An error says why
/// the call is better left alone.
#define KARAT_FAMILY(Type)                                                     \
  llvm::Expected<Contract> specialize(Type Op, llvm::CallBase &Call,           \
                                      KernelPool &Pool, Arrangement &A);
KARAT_FAMILY(OtherOp)
#include "Operations/Operations.def"

/// The \p Bytes bytes at \p Pointer, if they are constant data in RAM.
std::optional<llvm::APInt> constantAt(llvm::Value *Pointer, unsigned Bytes,
                                      const llvm::DataLayout &Layout);

} // namespace karat

#endif // KARAT_LOWER_HEADERARGUMENTS_H
