// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Calls of the functions in karat.h.

#ifndef KARAT_LOWER_HEADERCALLS_H
#define KARAT_LOWER_HEADERCALLS_H

#include "Lower/KernelPool.h"

namespace karat {

/// Redirects the calls to opaque declarations, and keeps their fallbacks alive.
/// Returns whether there were any.
bool protectHeaderCalls(llvm::Module &M);

/// Gives each call, protected or not, a kernel or else its fallback.
void lowerHeaderCalls(llvm::Module &M, KernelPool &Pool);

/// Tells \p Pool which kernels lowerHeaderCalls will ask for.
void requestHeaderKernels(llvm::Module &M, KernelPool &Pool);

void printHeaderCalls(llvm::raw_ostream &OS, llvm::Function &F);

/// \p F is a fallback of karat.h, or serves only those.
bool isHeaderFallback(const llvm::Function &F);

} // namespace karat

#endif // KARAT_LOWER_HEADERCALLS_H
