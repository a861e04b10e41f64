// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A function that is nothing but a multiplication becomes its kernel. The back
// end has no tail calls, so a wrapper would cost a call and a return.

#ifndef KARAT_LOWER_WHOLEFUNCTION_H
#define KARAT_LOWER_WHOLEFUNCTION_H

#include "Lower/KernelPool.h"
#include "MatchScalar/Formula.h"

namespace karat {

/// Does so if the function of \p F returns that formula of its arguments.
bool replaceFunctionByKernel(const Formula &F, KernelPool &Pool);

/// Does so for the functions that only pass their pointers on to a kernel. If
/// the kernel has other users, they jump to it instead.
void absorbWrappers(llvm::Module &M, KernelPool &Pool);

} // namespace karat

#endif // KARAT_LOWER_WHOLEFUNCTION_H
