// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Functions that Karat adds to a program, and that the linker shares between
// files.

#ifndef KARAT_CODEGEN_HELPERCALLS_H
#define KARAT_CODEGEN_HELPERCALLS_H

#include "llvm/IR/IRBuilder.h"

namespace karat {

/// Fills in a function. The builder stands in its first block.
using HelperBody =
    llvm::function_ref<void(llvm::IRBuilderBase &, llvm::Function &)>;

/// A call of the helper \p Symbol, which \p Define fills in if it is new.
llvm::CallInst *callHelper(llvm::IRBuilderBase &B, const llvm::Twine &Symbol,
                           llvm::Type *Result,
                           llvm::ArrayRef<llvm::Value *> Arguments,
                           HelperBody Define);

} // namespace karat

#endif // KARAT_CODEGEN_HELPERCALLS_H
