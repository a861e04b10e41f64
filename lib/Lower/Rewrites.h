// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The gate that every change to a program passes, so that each can be counted,
// switched off by kind, or found by bisection.

#ifndef KARAT_LOWER_REWRITES_H
#define KARAT_LOWER_REWRITES_H

#include "Lower/Pass.h"
#include "MatchScalar/Prepare.h"

namespace karat {

enum class Rewrite : uint8_t {
#define KARAT_REWRITE(Name, ...) Name,
#include "Lower/Rewrites.def"
};

constexpr llvm::StringLiteral RewriteNames[] = {
#define KARAT_REWRITE(Name, Text, Description) Text,
#include "Lower/Rewrites.def"
};

/// To be asked when nothing else stands in the way. A refusal gets a remark.
bool mayRewrite(Rewrite Kind, const llvm::Instruction &At,
                const PassOptions &Options);

struct PreparationStep {
  Rewrite Kind;
  Preparation *Apply;

  void run(llvm::Function &F, llvm::FunctionAnalysisManager &FAM,
           Permission May) const {
    Apply(F, FAM, May);
    FAM.invalidate(F, llvm::PreservedAnalyses::none());
  }
};

/// The rewrites that run before products are recognized, in their order.
constexpr PreparationStep Preparations[] = {
    {Rewrite::Index, expandIndices},
    {Rewrite::Rotation, restoreRotations},
    {Rewrite::Remainder, restoreRemainders},
    {Rewrite::Halves, joinHalves},
    {Rewrite::Fixed, expandFixedProducts},
    {Rewrite::Fold, foldRemainders},
    {Rewrite::Division, expandDivisions},
    {Rewrite::Checked, expandCheckedProducts}};

} // namespace karat

#endif // KARAT_LOWER_REWRITES_H
