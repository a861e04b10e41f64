// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Replaces loops over limbs, and products put together from halves, by kernels.

#ifndef KARAT_LOWER_LOOPLOWERING_H
#define KARAT_LOWER_LOOPLOWERING_H

#include "Lower/KernelPool.h"

namespace karat {

/// Products of up to 64 by 64 bits become plain multiplications, so this runs
/// before those are lowered.
/// Calls \p RequestOthers before it takes any kernel, so that all kernels of
/// the module are chosen together.
void lowerLimbProducts(llvm::Module &M, llvm::FunctionAnalysisManager &FAM,
                       KernelPool &Pool,
                       llvm::function_ref<void()> RequestOthers);

} // namespace karat

#endif // KARAT_LOWER_LOOPLOWERING_H
