// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The course of the pass: collect, select, emit.

#include "Lower/Pass.h"
#include "Catalog/Catalog.h"
#include "Lower/Annotations.h"
#include "Lower/LinkTime.h"
#include "Lower/Masks.h"
#include "Lower/Sites.h"

#include "Lower/Remarks.h"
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

  RemarkLog Log;
  revealMasks(M);
  applyAnnotations(M);
  KernelPool Pool(M, Options, UserPlans ? &*UserPlans : nullptr);
  const bool Defers =
      Options.When == Moment::BeforeLink && deferProducts(M, Options);
  prepareProducts(M, FAM, Pool);
  // Loops go first, since they may leave products and make others needless.
  SmallVector<unique_function<void()>, 3> Emitters;
  if (Options.When != Moment::AtLink) {
    Emitters.push_back(collectLoops(M, FAM, Pool));
    Emitters.push_back(collectRows(M, FAM, Pool));
  }
  if (!Defers)
    Emitters.push_back(collectProducts(M, FAM, Pool));
  if (Options.When != Moment::AtLink)
    Emitters.push_back(collectHeaderCalls(M, FAM, Pool));
  Pool.selectRequested();
  for (auto &Emit : Emitters) {
    Emit();
    FAM.clear();
  }
  absorbWrappers(M, Pool);
  if (Options.When == Moment::BeforeLink)
    for (Function &F : M)
      hideMasks(F);
  if (Options.Summarize)
    Log.Totals.print(errs(), Options.When == Moment::AtLink
                                 ? "the link"
                                 : M.getSourceFileName());
  return PreservedAnalyses::none();
}
