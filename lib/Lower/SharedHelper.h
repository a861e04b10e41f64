// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Small functions in IR that fast paths call. The linker shares them between
// files.

#ifndef KARAT_LOWER_SHAREDHELPER_H
#define KARAT_LOWER_SHAREDHELPER_H

#include "llvm/IR/IRBuilder.h"

namespace karat {

/// Calls the helper \p Name. \p Define gives it a body, if it has none yet.
llvm::Value *
callSharedHelper(llvm::IRBuilderBase &B, llvm::StringRef Name,
                 llvm::Type *Returned, llvm::ArrayRef<llvm::Value *> Arguments,
                 llvm::function_ref<void(llvm::Function &)> Define);

bool isSharedHelper(const llvm::Function &F);

} // namespace karat

#endif // KARAT_LOWER_SHAREDHELPER_H
