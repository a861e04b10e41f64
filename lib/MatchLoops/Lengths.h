// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The variables that decide how often a loop runs, and what callers pass for
// them.

#ifndef KARAT_MATCHLOOPS_LENGTHS_H
#define KARAT_MATCHLOOPS_LENGTHS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace llvm {
class Loop;
class Value;
} // namespace llvm

namespace karat::limbs {

/// A value for each length.
using LengthValues = llvm::SmallVector<uint64_t, 2>;

/// The integers from outside \p L that its exits depend on, or those of the
/// helpers that it calls.
llvm::SmallVector<llvm::Value *, 2> findLengths(const llvm::Loop &L);

struct PassedLengths {
  std::vector<LengthValues> Constants;
  /// No caller can pass anything else.
  bool Complete = false;
};

PassedLengths findPassedLengths(llvm::ArrayRef<llvm::Value *> Lengths);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_LENGTHS_H
