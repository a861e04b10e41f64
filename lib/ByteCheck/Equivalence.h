// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Checks an optimized function against its original, knowing nothing of how the
// one was made from the other.
//
// Both run on symbolic bytes, block by block. All stores, volatile accesses and
// Other instructions of a block must be the same in both, in the same order and
// on equal values. Which places are equal on entry to each block is found by
// iterating to a fixed point, so any renaming of registers is allowed.

#ifndef KARAT_BYTECHECK_EQUIVALENCE_H
#define KARAT_BYTECHECK_EQUIVALENCE_H

#include "AVR/ByteCode.h"

#include <optional>

namespace karat::bytes {

/// The first block of \p New that is not shown to do what it does in \p Old.
std::optional<unsigned> findDifference(const Routine &Old, const Routine &New);

} // namespace karat::bytes

#endif // KARAT_BYTECHECK_EQUIVALENCE_H
