// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/Inlining.h"
#include "Support/Tuning.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace karat;

PreservedAnalyses LimitInliningPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  if (!F.hasOptSize() || F.hasMinSize() ||
      F.getParent()->getTargetTriple().getArch() != Triple::avr)
    return PreservedAnalyses::all();
  const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    const bool InLoop = Loops.getLoopFor(I.getParent());
    if (Call && !isa<IntrinsicInst>(I) &&
        !(InLoop && Call->hasFnAttr(Attribute::InlineHint)))
      Call->addFnAttr(
          Attribute::get(F.getContext(), "function-inline-threshold",
                         utostr(tuning::InlineThresholdsForSize[InLoop])));
  }
  return PreservedAnalyses::all();
}
