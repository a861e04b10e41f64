// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Lengths that a program gives as a pointer to the end of a number.

#ifndef KARAT_MATCHLOOPS_ENDPOINTERS_H
#define KARAT_MATCHLOOPS_ENDPOINTERS_H

#include "MatchLoops/Trace.h"

namespace llvm {
class Constant;
class DataLayout;
class Loop;
} // namespace llvm

namespace karat::limbs {

/// The pairs of unrelated pointers from outside \p L that \p Conditions compare
/// or subtract.
llvm::SmallVector<Length, 2>
findEndPointers(const llvm::Loop &L, llvm::ArrayRef<llvm::Value *> Conditions,
                llvm::ScalarEvolution &Evolution);

/// The length that \p End stands for, if it is a constant that a trace can
/// take.
llvm::Constant *constantSteps(const Length &End,
                              const llvm::DataLayout &Layout);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_ENDPOINTERS_H
