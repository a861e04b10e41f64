// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A product of `_Fract` or `_Accum` becomes integer arithmetic:
//
//     %r = call i32 @llvm.smul.fix(i32 %a, i32 %b, i32 15)
//
// is `trunc (ashr (mul i64 (sext %a), (sext %b)), 15)`.

#include "CodeGen/FixedPoint.h"
#include "CodeGen/Passes.h"
#include "MatchScalar/Prepare.h"

using namespace karat;
using namespace llvm;

void karat::expandFixedProducts(Function &F, FunctionAnalysisManager &,
                                Permission May) {
  for (IntrinsicInst *Call : instructionsOf<IntrinsicInst>(F))
    if (isFixedProduct(*Call) && isExpandable(Call->getType()) && May(*Call))
      expandFixedOperation(*Call);
}
