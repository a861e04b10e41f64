// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Rewrites that bring out the multiplications which other operations hide, for
// the recognizer to take. All keep the blocks of their function. The file of
// each has an example.

#ifndef KARAT_MATCHSCALAR_PREPARE_H
#define KARAT_MATCHSCALAR_PREPARE_H

#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"

namespace karat {

/// Says whether an instruction may be rewritten. If so, it will be.
using Permission = llvm::function_ref<bool(llvm::Instruction &)>;
using Preparation = void(llvm::Function &, llvm::FunctionAnalysisManager &,
                         Permission);

Preparation expandIndices, restoreRotations, restoreRemainders, joinHalves,
    expandFixedProducts, foldRemainders, expandDivisions, expandCheckedProducts;

/// Whether foldRemainders, or else expandDivisions, would take \p I.
bool isFoldable(const llvm::Instruction &I);
bool dividesByReciprocal(const llvm::Instruction &I);

/// Metadata on a multiplication that stands for a division. libgcc's helper
/// could be slower than the division was, so it needs a kernel.
constexpr llvm::StringLiteral ReciprocalMark = "karat.reciprocal";

inline bool isExpandable(const llvm::Type *T) {
  return T->isIntegerTy() && T->getIntegerBitWidth() <= 256;
}

} // namespace karat

#endif // KARAT_MATCHSCALAR_PREPARE_H
