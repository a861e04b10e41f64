// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which divisions by a constant become products when size matters.

#ifndef KARAT_LOWER_DIVISIONCHOICE_H
#define KARAT_LOWER_DIVISIONCHOICE_H

#include "Lower/KernelPool.h"

#include "llvm/ADT/DenseSet.h"

namespace karat {

/// The divisions in \p Functions that are better left to their helper. Those
/// of one width are weighed together, since they share the helper, and would
/// share their kernels.
llvm::DenseSet<const llvm::Instruction *>
divisionsToKeep(llvm::ArrayRef<llvm::Function *> Functions,
                llvm::FunctionAnalysisManager &FAM, const KernelPool &Pool);

} // namespace karat

#endif // KARAT_LOWER_DIVISIONCHOICE_H
