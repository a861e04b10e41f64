// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `opt -passes='print<karat>'`, and `print<karat-loops>` for the loops alone.

#include "Lower/Rewrites.h"
#include "Lower/Sites.h"
#include "MatchLoops/Regions.h"
#include "MatchScalar/Recognizer.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace karat;

static void printProducts(raw_ostream &OS, Function &F,
                          FunctionAnalysisManager &FAM) {
  auto Line = [&](const Instruction &I, const Twine &Text) {
    I.printAsOperand(OS << "  ", /*PrintType=*/false);
    OS << ": " << Text << '\n';
  };
  for (const PreparationStep &Step : Preparations)
    Step.run(F, FAM, [&](Instruction &I) {
      Line(I, "rewritten by " + RewriteNames[size_t(Step.Kind)]);
      return true;
    });
  Recognized Found = recognizeProducts(F, FAM);
  for (const Formula &Each : Found.Formulas)
    Line(*Each.Root, Each.str());
  for (const Refusal &Each : Found.Refusals)
    Line(*Each.Multiply, "left alone: " + Each.Reason);
}

PreservedAnalyses PrinterPass::run(Module &M, ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  // The preparations change what they look at.
  std::unique_ptr<Module> Copy = CloneModule(M);
  for (Function &F : *Copy) {
    if (F.isDeclaration())
      continue;
    OS << (OnlyLoops ? "Limb products in '" : "Products in '") << F.getName()
       << "':\n";
    limbs::separateLoops(F, FAM);
    limbs::printRegions(OS, F, FAM);
    if (!OnlyLoops) {
      printProducts(OS, F, FAM);
      printHeaderCalls(OS, F);
    }
  }
  FAM.clear();
  return PreservedAnalyses::all();
}
