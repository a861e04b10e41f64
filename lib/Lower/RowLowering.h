// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Gives kernels to the loops that pass once along long numbers.

#ifndef KARAT_LOWER_ROWLOWERING_H
#define KARAT_LOWER_ROWLOWERING_H

#include "llvm/Transforms/Scalar/LoopPassManager.h"

namespace karat {

class KernelPool;

/// Whether \p L is a row or a product by rows, which then gets its own remark.
bool isProvedByInduction(llvm::Loop &L, llvm::FunctionAnalysisManager &FAM,
                         const KernelPool &Pool);

/// Keeps LLVM from unrolling such a loop, after which it would not be found.
struct KeepRowsPass : llvm::PassInfoMixin<KeepRowsPass> {
  llvm::PreservedAnalyses run(llvm::Loop &L, llvm::LoopAnalysisManager &,
                              llvm::LoopStandardAnalysisResults &Results,
                              llvm::LPMUpdater &);
};

} // namespace karat

#endif // KARAT_LOWER_ROWLOWERING_H
