// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The order of the lowerings. Each may leave multiplications for the next.

#include "Lower/Pass.h"
#include "Catalog/Catalog.h"
#include "Lower/Annotations.h"
#include "Lower/HeaderCalls.h"
#include "Lower/KernelPool.h"
#include "Lower/LoopLowering.h"
#include "Lower/Remarks.h"
#include "Lower/Rewrites.h"
#include "Lower/Scalar.h"
#include "Lower/WholeFunction.h"
#include "Lower/Wide.h"
#include "MatchScalar/Recognizer.h"
#include "Support/Tuning.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace karat;
using namespace llvm;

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

/// How often \p I is guessed to run for each call of its function.
static unsigned frequency(const Instruction &I, const LoopInfo &Loops) {
  return tuning::RunsByLoopDepth[std::min(2U,
                                          Loops.getLoopDepth(I.getParent()))];
}

static bool mayHaveProducts(const Function &F) {
  return !F.isDeclaration() && !F.hasFnAttribute(Attribute::Naked) &&
         !isHeaderFallback(F);
}

/// Brings out the products that other operations hide.
static void prepare(Function &F, FunctionAnalysisManager &FAM, KernelPool &Pool,
                    bool Trial = false) {
  Goal Aim = Pool.aimOf(F);
  FAM.invalidate(F, PreservedAnalyses::none());
  for (const PreparationStep &Step : Preparations)
    Step.run(F, FAM, [&](Instruction &I) {
      if (Step.Kind != Rewrite::Division || Aim == Goal::Speed ||
          I.getType()->getIntegerBitWidth() <=
              (Aim == Goal::Size ? tuning::MaxDivisionBitsForSize
                                 : tuning::MaxDivisionBitsForSmallest))
        return Trial || mayRewrite(Step.Kind, I, Pool.options());
      if (!Trial)
        remarkMissed(I, "division by a constant", "libgcc's loop is smaller");
      return false;
    });
}

/// Requests the kernels of the wide products in \p F, and leaves it unchanged.
static void foreseeWideProducts(Function &F, FunctionAnalysisManager &FAM,
                                KernelPool &Pool) {
  if (!mayHaveProducts(F) || errorToBool(Pool.deviceOf(F).takeError()))
    return;
  ValueToValueMapTy Values;
  Function &Copy = *CloneFunction(&F, Values);
  prepare(Copy, FAM, Pool, /*Trial=*/true);
  for (const Formula &Each : recognizeProducts(Copy, FAM).Formulas)
    if (!Each.isScalar())
      requestWideKernel(
          Each, findMemoryAccesses(Each, FAM.getResult<AAManager>(Copy)), Pool);
  FAM.clear(Copy, Copy.getName());
  Copy.eraseFromParent();
}

static void lowerProducts(Module &M, FunctionAnalysisManager &FAM,
                          KernelPool &Pool) {
  // Rewriting waits until everything is analysed, and deleting until everything
  // is rewritten, because formulas refer to each other's values.
  std::vector<ScalarSite> Scalars;
  std::vector<std::pair<Formula, MemoryAccesses>> Wides;
  SmallVector<WeakTrackingVH> Dead;
  for (Function &F : M) {
    if (!mayHaveProducts(F))
      continue;
    Expected<Device> Target = Pool.deviceOf(F);
    std::string Unfit = Target ? "" : toString(Target.takeError());
    if (Unfit.empty())
      prepare(F, FAM, Pool);
    Recognized Found = recognizeProducts(F, FAM);
    for (const Refusal &R : Found.Refusals)
      remarkMissed(*R.Multiply, "multiplication", R.Reason);
    for (Formula &Each : Found.Formulas) {
      if (!Unfit.empty())
        remarkMissed(*Each.Multiply, Each.str(), Unfit);
      else if (Each.isScalar())
        Scalars.push_back(
            {Each, frequency(*Each.Root, FAM.getResult<LoopAnalysis>(F))});
      else
        Wides.emplace_back(
            Each, findMemoryAccesses(Each, FAM.getResult<AAManager>(F)));
    }
    if (Unfit.empty())
      for (Instruction *I : Found.RelyOnUnusedBits)
        I->dropPoisonGeneratingAnnotations();
  }

  requestHeaderKernels(M, Pool);
  for (const auto &[What, Accesses] : Wides)
    requestWideKernel(What, Accesses, Pool);
  Pool.selectRequested();

  erase_if(Scalars, [&](const ScalarSite &S) {
    return replaceFunctionByKernel(S.What, Pool);
  });
  for (const auto &[What, Accesses] : Wides)
    lowerWide(What, Accesses, Pool, Dead);
  lowerScalars(Scalars, Pool, Dead);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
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
  lowerLimbProducts(M, FAM, Pool, /*RequestOthers=*/[&] {
    requestHeaderKernels(M, Pool);
    for (Function *F : to_vector(make_pointer_range(M)))
      foreseeWideProducts(*F, FAM, Pool);
  });
  lowerProducts(M, FAM, Pool);
  FAM.clear();
  lowerHeaderCalls(M, Pool);
  absorbWrappers(M, Pool);
  return PreservedAnalyses::none();
}
