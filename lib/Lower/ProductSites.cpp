// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Single multiplications, and the sums and shifts around them.

#include "Lower/DivisionChoice.h"
#include "Lower/LinkTime.h"
#include "Lower/Remarks.h"
#include "Lower/Rewrites.h"
#include "Lower/Sites.h"
#include "Lower/StockHelpers.h"
#include "MatchScalar/InPlaceAccess.h"
#include "MatchScalar/Recognizer.h"
#include "Support/Tuning.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace karat;

static bool mayHaveProducts(const Function &F, const KernelPool &Pool) {
  return F.hasFnAttribute(DeferredAttribute) ==
             (Pool.options().When == Moment::AtLink) &&
         !F.isDeclaration() && !F.hasFnAttribute(Attribute::Naked) &&
         !isHeaderFallback(F);
}

/// A product of up to 128 bits whose parts the program goes on to use is better
/// in registers than in the frame, though it takes nearly all of them.
static bool staysInRegisters(const Formula &F, FunctionAnalysisManager &FAM) {
  Function &Caller = *F.Root->getFunction();
  const Product &P = F.Products.front();
  return F.Products.size() == 1 && F.Addends.empty() && F.ResultBits <= 128 &&
         P.A.Bits <= 64 && P.B->Bits <= 64 && !Caller.hasOptNone() &&
         !Caller.hasOptSize() &&
         !findMemoryAccesses(F, FAM.getResult<AAManager>(Caller)).Store;
}

static SmallVector<Function *> functionsWithProducts(Module &M,
                                                     const KernelPool &Pool) {
  SmallVector<Function *> Found;
  for (Function &F : M)
    if (mayHaveProducts(F, Pool))
      Found.push_back(&F);
  return Found;
}

void karat::prepareProducts(Module &M, FunctionAnalysisManager &FAM,
                            KernelPool &Pool) {
  SmallVector<Function *> Served = functionsWithProducts(M, Pool);
  erase_if(Served, [&](const Function *F) { return !Pool.serves(*F); });
  // Indices wait until the loops are rewritten, whose traces need them whole.
  for (const PreparationStep &Step : drop_begin(Preparations)) {
    DenseSet<const Instruction *> Kept;
    if (Step.Kind == Rewrite::Division)
      Kept = divisionsToKeep(Served, FAM, Pool);
    for (Function *F : Served)
      Step.run(*F, FAM, [&](Instruction &I) {
        if (!Kept.contains(&I))
          return mayRewrite(Step.Kind, I, Pool.options());
        remarkMissed(I, "division by a constant", "libgcc's loop is smaller");
        return false;
      });
  }
}

/// Long sums of products with shared factors are a multiplication in a field,
/// which its callers run in loops. \p Sites are those of one function.
static void markFieldProducts(MutableArrayRef<ScalarSite> Sites,
                              unsigned FlashBytes) {
  SmallPtrSet<const Value *, 32> Factors;
  unsigned Products = 0, Bytes = 0;
  auto Sums = make_filter_range(Sites, [](const ScalarSite &S) {
    return S.What.Products.size() >= tuning::MinFieldTerms;
  });
  for (const ScalarSite &S : Sums)
    for (const Product &P : S.What.Products) {
      ++Products;
      Bytes += tuning::FlashPerByteProduct * P.A.bytes() * P.B->bytes();
      Factors.insert_range(ArrayRef{P.A.source(), P.B->source()});
    }
  if (Factors.size() >= Products ||
      Bytes > FlashBytes / tuning::FieldShareOfFlash)
    return;
  for (ScalarSite &S : Sums) {
    S.InField = true;
    S.Frequency = tuning::RunsByLoopDepth[2];
  }
}

static void lowerProducts(Module &M, FunctionAnalysisManager &FAM,
                          KernelPool &Pool) {
  // Rewriting waits until everything is analysed, and deleting until everything
  // is rewritten, because formulas refer to each other's values.
  std::vector<ScalarSite> Scalars;
  std::vector<std::pair<Formula, MemoryAccesses>> Wides;
  DeadValues Dead;
  for (Function &F : M) {
    if (!mayHaveProducts(F, Pool))
      continue;
    Expected<Device> Target = Pool.deviceOf(F);
    std::string Unfit = Target ? "" : toString(Target.takeError());
    if (Unfit.empty())
      Preparations[0].run(F, FAM, [&](Instruction &I) {
        return mayRewrite(Preparations[0].Kind, I, Pool.options());
      });
    Recognized Found = recognizeProducts(F, FAM);
    const size_t First = Scalars.size();
    for (const Refusal &R : Found.Refusals)
      remarkMissed(*R.Multiply, "multiplication", R.Reason);
    for (Formula &Each : Found.Formulas) {
      if (!Unfit.empty())
        remarkMissed(*Each.Multiply, Each.str(), Unfit);
      else if (Each.isScalar() || staysInRegisters(Each, FAM))
        Scalars.push_back(
            {Each, frequency(*Each.Root, FAM.getResult<LoopAnalysis>(F))});
      else
        Wides.emplace_back(
            Each, findMemoryAccesses(Each, FAM.getResult<AAManager>(F)));
    }
    if (Unfit.empty() && Pool.aimOf(F) == Goal::Speed && !Pool.flashLeft() &&
        !F.hasOptNone())
      markFieldProducts(MutableArrayRef(Scalars).drop_front(First),
                        Target->FlashBytes);
    if (Unfit.empty())
      for (Instruction *I : Found.RelyOnUnusedBits)
        I->dropPoisonGeneratingAnnotations();
  }

  erase_if(Scalars, [&](const ScalarSite &S) {
    return replaceFunctionByKernel(S.What, Pool);
  });
  for (const auto &[What, Accesses] : Wides)
    lowerWide(What, Accesses, Pool, Dead);
  lowerScalars(Scalars, Pool, Dead);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
}

/// Only wide products request kernels. Scalar ones choose theirs afterwards,
/// with the flash that is left. Both are found again when they are emitted,
/// since the rewriting of loops changes the values around them.
unique_function<void()> karat::collectProducts(Module &M,
                                               FunctionAnalysisManager &FAM,
                                               KernelPool &Pool) {
  auto IsWide = [](const Instruction &I) {
    return I.getOpcode() == Instruction::Mul &&
           I.getType()->getScalarSizeInBits() > 64;
  };
  for (Function &F : M)
    if (mayHaveProducts(F, Pool) && any_of(instructions(F), IsWide))
      for (const Formula &Each : recognizeProducts(F, FAM).Formulas)
        if (!Each.isScalar() && !staysInRegisters(Each, FAM))
          Pool.request(
              wideContract(
                  Each, findMemoryAccesses(Each, FAM.getResult<AAManager>(F)),
                  Pool),
              F);
  return [&] {
    lowerProducts(M, FAM, Pool);
    FAM.clear();
    lowerFloats(functionsWithProducts(M, Pool), FAM, Pool);
  };
}
