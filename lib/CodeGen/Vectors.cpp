// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end makes a loop of each shift by a variable, and takes a vector of
// counts for one count. This splits vector arithmetic into its elements first,
// which also shows those to the repairs that follow.

#include "CodeGen/Passes.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Scalar/Scalarizer.h"

using namespace karat;
using namespace llvm;

void karat::splitVectorOperations(Module &M, const BackEnd &) {
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(); });
  for (Function &F : M)
    if (any_of(instructions(F),
               [](const Instruction &I) { return I.getType()->isVectorTy(); }))
      ScalarizerPass().run(F, Analyses);
}
