// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The arguments of an operation that are built into its kernel.

#ifndef KARAT_OPERATIONS_CONSTANTS_H
#define KARAT_OPERATIONS_CONSTANTS_H

#include "llvm/ADT/APInt.h"
#include "llvm/Support/Error.h"

#include <optional>

namespace karat {

/// The parameters in brackets in Operations.def, as far as they are known.
struct Constants {
  std::optional<llvm::APInt> Modulus;
  std::optional<unsigned> Count;
};

/// Builds \p Given into an operation that has its length, or says what it
/// lacks. A family that takes constants has its own overload.
template <class Op> llvm::Error complete(Op &, const Constants &) {
  return llvm::Error::success();
}

inline llvm::Error lacking(llvm::StringRef What) {
  return llvm::createStringError("a kernel needs a constant " + What);
}

} // namespace karat

#endif
