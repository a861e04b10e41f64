// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the IR's instructions on integers and addresses compute, in words.

#ifndef KARAT_MATCHLOOPS_IRSEMANTICS_H
#define KARAT_MATCHLOOPS_IRSEMANTICS_H

#include "MatchLoops/Trace.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class DataLayout;
class Operator;
} // namespace llvm

namespace karat::limbs {

/// The result of \p I, given what its operands hold. It is empty unless \p I
/// is understood, has no effect and reads no memory.
Content evaluateOperation(const llvm::Operator &I,
                          llvm::function_ref<Content(llvm::Value *)> Get,
                          WordGraph &Graph, const llvm::DataLayout &Layout);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_IRSEMANTICS_H
