// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The course of the pass: collect, select, emit.

#include "Lower/Pass.h"
#include "Catalog/Catalog.h"
#include "Lower/Annotations.h"
#include "Lower/Sites.h"

#include "llvm/IR/Module.h"

using namespace llvm;
using namespace karat;

static bool isForAVR(const Module &M) {
  return M.getTargetTriple().getArch() == Triple::avr;
}

PreservedAnalyses ProtectHeaderCallsPass::run(Module &M,
                                              ModuleAnalysisManager &) {
  if (!isForAVR(M))
    return PreservedAnalyses::all();
  bool Changed = applyAnnotations(M);
  Changed |= protectHeaderCalls(M);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

PreservedAnalyses KaratPass::run(Module &M, ModuleAnalysisManager &MAM) {
  if (!isForAVR(M))
    return PreservedAnalyses::all();
  std::optional<Catalog> UserPlans;
  if (!Options.CatalogPath.empty()) {
    if (Error E = Catalog::load(Options.CatalogPath).moveInto(UserPlans))
      M.getContext().emitError("-karat-catalog: " + toString(std::move(E)));
  }
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  FAM.clear();

  applyAnnotations(M);
  KernelPool Pool(M, Options, UserPlans ? &*UserPlans : nullptr);
  prepareProducts(M, FAM, Pool);
  // Loops go first, since they may leave products and make others needless.
  unique_function<void()> Emitters[] = {collectLoops(M, FAM, Pool),
                                        collectProducts(M, FAM, Pool),
                                        collectHeaderCalls(M, FAM, Pool)};
  Pool.selectRequested();
  for (auto &Emit : Emitters) {
    Emit();
    FAM.clear();
  }
  absorbWrappers(M, Pool);
  return PreservedAnalyses::none();
}
