// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Leads the regions of each function from their analysis to their fast paths,
// and gives each nest its remark.

#include "Lower/LoopChoice.h"
#include "Lower/LoopRewrite.h"
#include "Lower/Remarks.h"
#include "Lower/RowLowering.h"
#include "Lower/Sites.h"
#include "MatchLoops/LoopIdiom.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

#include <deque>

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

static void remark(const Candidate &C, const FastPath &S) {
  const Effect &E = S.What;
  SmallVector<std::string> Tests;
  if (!S.Lengths.empty())
    Tests.push_back(
        "its length is " +
        join(map_range(S.Lengths, [](uint64_t N) { return utostr(N); }), ", "));
  else if (E.takesLength())
    Tests.push_back(
        (E.LeastUnequal ? "each length is from " : "its length is from ") +
        itostr(E.leastLength()) + " to " + itostr(E.Lengths[0].Value));
  if (E.takesLength() && E.LeastUnequal > E.leastLength())
    Tests.back() += " (from " + itostr(E.LeastUnequal) + " where they differ)";
  if (!E.MustBeApart.empty())
    Tests.push_back("nothing overlaps");
  if (E.Limb.isShort())
    Tests.push_back("its limbs have " + utostr(E.Limb.Bits) + " bits" +
                    (E.Limb.IsSigned ? " and a sign" : ""));
  if (!E.Idiom->Premise.empty())
    Tests.push_back(E.Idiom->Premise.str());
  const std::string How = Tests.empty() ? "" : "if " + join(Tests, " and "),
                    What = (C.Header ? "limb loop, " : "limb products, ") +
                           S.Description;
  // A remark names the algorithm of the last kernel.
  if (S.Kernels.empty())
    remarkJoined(*C.Seed, What, S.Method, How);
  else
    remarkLowered(*C.Seed, What, to_vector(reverse(S.Kernels)), How);
}

namespace {

/// The regions of one function, from finding them to replacing them.
class FunctionLowering {
public:
  FunctionLowering(Function &F, FunctionAnalysisManager &FAM,
                   MutableArrayRef<Prefilter> Filters, KernelPool &Pool)
      : F(F), FAM(FAM), Pool(Pool), Finder(F, FAM, Filters) {}

  /// Changes nothing, but requests the kernels.
  void analyse();
  void lower();

private:
  struct Site {
    Candidate Where;
    Region What;
    std::vector<FastPath> Paths;
  };
  Error examine(Site &S);
  const BasicBlock *nestOf(const Candidate &C);

  Function &F;
  FunctionAnalysisManager &FAM;
  KernelPool &Pool;
  RegionFinder Finder;
  std::deque<Site> Sites;
  SmallVector<Instruction *> Proved;
};

} // namespace

static void miss(const Candidate &C, const Twine &Reason) {
  remarkMissed(*C.Seed, C.Header ? "limb loop" : "limb products",
               (Reason + "; " + C.Idiom->Advice).str());
}

Error FunctionLowering::examine(Site &S) {
  if (Error E = Finder.examine(S.Where).moveInto(S.What))
    return E;
  append_range(Proved, Finder.claim(S.What));
  return chooseFastPaths(S.What, Pool).moveInto(S.Paths);
}

/// The header of the loop over the rows or columns that the seed is in, or else
/// its block.
const BasicBlock *FunctionLowering::nestOf(const Candidate &C) {
  const Loop *L =
      FAM.getResult<LoopAnalysis>(F).getLoopFor(C.Seed->getParent());
  if (L && L->isInnermost() && !L->isOutermost())
    L = L->getParentLoop();
  return L ? L->getHeader() : C.Seed->getParent();
}

void FunctionLowering::analyse() {
  // A nest gets one remark: for its kernel, or else for the first refusal of
  // the nest as a whole.
  MapVector<const BasicBlock *, std::pair<Candidate, std::string>> Misses;
  SmallPtrSet<const BasicBlock *, 4> Served;
  while (std::optional<Candidate> C = Finder.next()) {
    const BasicBlock *Nest = nestOf(*C);
    const bool HasRowKernels =
        C->Header == Nest &&
        isProvedByInduction(*FAM.getResult<LoopAnalysis>(F).getLoopFor(Nest),
                            FAM, Pool);
    C->WantsUnequal = !HasRowKernels;
    if (Error E = examine(Sites.emplace_back(Site{*C, {}, {}}))) {
      Sites.pop_back();
      const std::string Reason = toString(std::move(E));
      auto [Entry, IsNew] = Misses.try_emplace(Nest, *C, Reason);
      if (!IsNew && C->Header == Nest && Entry->second.first.Header != Nest)
        Entry->second = {*C, Reason};
      if (HasRowKernels)
        Served.insert(Nest);
      continue;
    }
    Served.insert(Nest);
    for (const FastPath &S : Sites.back().Paths)
      for (const Contract &Spec : S.Specs)
        Pool.request(Spec, F);
  }
  for (const auto &[Nest, Why] : Misses)
    if (!Served.contains(Nest))
      miss(Why.first, Why.second);
}

void FunctionLowering::lower() {
  bool Changed = false;
  for (Site &Each : Sites) {
    // A rewrite renames the values that later regions start from.
    if (Error E = Changed ? examine(Each) : Error::success()) {
      miss(Each.Where, toString(std::move(E)));
      continue;
    }
    erase_if(Each.Paths, [&](FastPath &S) {
      for (const Contract &Spec : S.Specs) {
        Expected<const ProvedKernel &> K = Pool.get(Spec, F);
        if (!K) {
          miss(Each.Where, "it computes " + S.Description + ", but " +
                               toString(K.takeError()));
          return true;
        }
        S.Kernels.push_back(&*K);
      }
      return false;
    });
    if (Each.Paths.empty() || !mayRewrite(rewriteFor(*Each.Where.Idiom),
                                          *Each.Where.Seed, Pool.options()))
      continue;
    for (const FastPath &S : Each.Paths)
      remark(Each.Where, S);
    addFastPaths(Each.What, Each.Paths, Each.Where.Seed->getDebugLoc(),
                 FAM.getResult<DominatorTreeAnalysis>(F), Pool);
    FAM.invalidate(F, PreservedAnalyses::none());
    Changed = true;
  }
  if (!Changed)
    return;
  for (Instruction *I : Proved)
    markExamined(*I);
  tidy(F);
  FAM.invalidate(F, PreservedAnalyses::none());
}

unique_function<void()>
karat::collectLoops(Module &M, FunctionAnalysisManager &FAM, KernelPool &Pool) {
  // Helpers come last: their callers cannot be traced through kernels.
  std::vector<Prefilter> Filters = Prefilter::all();
  auto CallsHelper = [&](const Instruction &I) {
    return isa<CallInst>(I) && any_of(Filters, [&](Prefilter &Looks) {
             return Looks.at(I) != Prefilter::Look::Other;
           });
  };
  std::deque<FunctionLowering> Callers, Others;
  for (Function &F : M)
    if (mayHaveRegions(F, Filters) && !isHeaderFallback(F) && Pool.serves(F)) {
      separateLoops(F, FAM);
      (any_of(instructions(F), CallsHelper) ? Callers : Others)
          .emplace_back(F, FAM, Filters, Pool)
          .analyse();
    }
  return [Filters = std::move(Filters), Callers = std::move(Callers),
          Others = std::move(Others)]() mutable {
    for (FunctionLowering &Each : concat<FunctionLowering>(Callers, Others))
      Each.lower();
  };
}
