// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The functions that a trace follows a call into.

#ifndef KARAT_MATCHLOOPS_HELPERS_H
#define KARAT_MATCHLOOPS_HELPERS_H

namespace llvm {
class Function;
} // namespace llvm

namespace karat::limbs {

/// Whether \p F is small, has no loop within a loop, and is the code that runs.
bool isSmallHelper(const llvm::Function *F);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_HELPERS_H
