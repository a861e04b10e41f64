// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's inliner counts an instruction of any width as one, and a call of a
// helper for `float` too. On AVR each takes several, so at -Os it inlines
// functions that make the program larger. This lowers its threshold, except
// for a function marked `inline` that is called in a loop.

#ifndef KARAT_LOWER_INLINING_H
#define KARAT_LOWER_INLINING_H

#include "llvm/IR/PassManager.h"

namespace karat {

struct LimitInliningPass : llvm::PassInfoMixin<LimitInliningPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

} // namespace karat

#endif // KARAT_LOWER_INLINING_H
