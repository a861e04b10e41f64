// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The helpers that fast paths call. Their products get kernels, but no remarks.

#ifndef KARAT_LOWER_SHAREDHELPER_H
#define KARAT_LOWER_SHAREDHELPER_H

#include "CodeGen/HelperCalls.h"

namespace karat {

llvm::Value *callSharedHelper(llvm::IRBuilderBase &B, llvm::StringRef Name,
                              llvm::Type *Returned,
                              llvm::ArrayRef<llvm::Value *> Arguments,
                              HelperBody Define);

bool isSharedHelper(const llvm::Function &F);

} // namespace karat

#endif // KARAT_LOWER_SHAREDHELPER_H
