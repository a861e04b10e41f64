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
  Attribute Limit = Attribute::get(F.getContext(), "function-inline-threshold",
                                   utostr(tuning::InlineThresholdForSize));
  const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  for (Instruction &I : instructions(F))
    if (isa<CallBase>(I) && !isa<IntrinsicInst>(I) &&
        !Loops.getLoopFor(I.getParent()))
      cast<CallBase>(I).addFnAttr(Limit);
  return PreservedAnalyses::all();
}
