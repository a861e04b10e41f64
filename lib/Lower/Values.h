// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Between the integers of the IR and the bytes that kernels take and give.

#ifndef KARAT_LOWER_VALUES_H
#define KARAT_LOWER_VALUES_H

#include "Kernel/Contract.h"
#include "MatchScalar/Formula.h"

#include "llvm/IR/IRBuilder.h"

namespace karat {

/// An integer whose low \p Bytes bytes are \p N. It is whole register pairs,
/// unless the program has that one byte as an i8 (see safeSumBytes).
llvm::Value *emitNumber(llvm::IRBuilderBase &B, const IRNumber &N,
                        unsigned Bytes);

/// The only value that emitNumber reads: often narrower than that of \p N.
llvm::Value *originOf(const IRNumber &N, unsigned Bytes);

/// The value of the root of \p F, given at least the low ResultBits bits of
/// its quotient. \p Whole says that all bits of \p Result are the quotient's.
llvm::Value *emitRoot(llvm::IRBuilderBase &B, const Formula &F,
                      llvm::Value *Result, bool Whole);

/// The constant \p N, as a contract has it.
Operand constantOperand(const IRNumber &N);

} // namespace karat

#endif // KARAT_LOWER_VALUES_H
