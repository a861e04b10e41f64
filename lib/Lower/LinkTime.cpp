// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/LinkTime.h"
#include "CodeGen/Marks.h"
#include "Lower/Annotations.h"
#include "Lower/Masks.h"

#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace karat;

bool karat::deferProducts(Module &M, const PassOptions &Options) {
  // Only karat-cc's configuration sets that flag, and it brings its own linker.
  if (!M.getModuleFlag(AVRLibcFlag) || Options.FlashBudget ||
      !Options.CatalogPath.empty() || Options.Forced != Algorithm::Auto ||
      !Options.Disabled.empty())
    return false;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    F.addFnAttr(DeferredAttribute);
    if (Options.Time == Timing::Balanced && !F.hasFnAttribute(TimingAttribute))
      F.addFnAttr(TimingAttribute, "balanced");
  }
  return true;
}

namespace {

class LinkTimePass : public ModulePass {
public:
  explicit LinkTimePass(PassOptions Options)
      : ModulePass(ID), Options(std::move(Options)) {}
  StringRef getPassName() const override { return "Karat: link time"; }

  bool runOnModule(Module &M) override {
    bool Changed = revealMasks(M);
    if (none_of(
            M, [](Function &F) { return F.hasFnAttribute(DeferredAttribute); }))
      return Changed;
    LoopAnalysisManager LAM;
    FunctionAnalysisManager FAM;
    CGSCCAnalysisManager CAM;
    ModuleAnalysisManager MAM;
    PassBuilder Builder;
    Builder.registerModuleAnalyses(MAM);
    Builder.registerFunctionAnalyses(FAM);
    Builder.crossRegisterProxies(LAM, FAM, CAM, MAM);
    Options.When = Moment::AtLink;
    KaratPass(Options).run(M, MAM);
    return true;
  }

private:
  static inline char ID = 0;
  PassOptions Options;
};

} // namespace

ModulePass *karat::createLinkTimePass(PassOptions Options) {
  return new LinkTimePass(std::move(Options));
}
