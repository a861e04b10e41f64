// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Regions.h"
#include "MatchLoops/Helpers.h"
#include "MatchLoops/RegionSearch.h"

#include "MatchLoops/LoopIdiom.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include <map>

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using Look = Prefilter::Look;

/// In the search's units of work: about a quarter of a second.
constexpr int64_t PatiencePerFunction = 2'000'000;

bool limbs::mayHaveRegions(const Function &F,
                           MutableArrayRef<Prefilter> Filters) {
  return !F.hasOptNone() && any_of(instructions(F), [&](const Instruction &I) {
    return any_of(Filters, [&](Prefilter &Looks) {
      return Looks.at(I) == Look::Carrying;
    });
  });
}

void limbs::separateLoops(Function &F, FunctionAnalysisManager &FAM) {
  LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  DominatorTree &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  for (Loop *L : Loops.getLoopsInPreorder())
    if (any_of(predecessors(L->getHeader()), [&](BasicBlock *From) {
          const Loop *Other = Loops.getLoopFor(From);
          return Other && !L->contains(From) && !Other->contains(L);
        }))
      InsertPreheaderForLoop(L, &DT, &Loops, nullptr, /*PreserveLCSSA=*/false);
  FAM.invalidate(F, PreservedAnalyses::none());
}

/// Whether \p L calls a function that a trace cannot follow.
static bool callsOtherCode(const Loop &L) {
  return any_of(L.blocks(), [](const BasicBlock *Block) {
    return any_of(*Block, [](const Instruction &I) {
      const auto *Call = dyn_cast<CallBase>(&I);
      return Call && !Call->getIntrinsicID() &&
             !isSmallHelper(Call->getCalledFunction());
    });
  });
}

RegionFinder::RegionFinder(Function &F, FunctionAnalysisManager &FAM,
                           MutableArrayRef<Prefilter> Filters)
    : F(F), FAM(FAM), Filters(Filters), Patience(PatiencePerFunction) {
  for (Prefilter &Looks : Filters)
    if (mayHaveRegions(F, Looks))
      addCandidates(Looks);
  if (Waiting.empty())
    return;
  // Each idiom gets its turn at a loop before any gets one at the loops inside.
  DenseMap<const BasicBlock *, unsigned> Rank{{nullptr, UINT_MAX}};
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    Rank.try_emplace(Block, Rank.size());
  std::multimap<unsigned, Candidate> Sorted;
  for (const Candidate &C : Waiting)
    Sorted.emplace(Rank[C.Header], C);
  copy(reverse(make_second_range(Sorted)), Waiting.begin());
}

void RegionFinder::addCandidates(Prefilter &Looks) {
  const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  ReversePostOrderTraversal<Function *> Order(&F);
  if (containsIrreducibleCFG<BasicBlock *>(Order, Loops))
    return;

  struct Level {
    SmallVector<Instruction *> Seeds;
    bool Carries = false;
  };
  MapVector<const Loop *, Level> Levels;
  SmallPtrSet<const Loop *, 8> Seen;
  for (BasicBlock *Block : Order)
    for (Instruction &I : *Block) {
      Look Kind = Looks.at(I);
      if (Kind == Look::Other)
        continue;
      const Loop *Inner = Loops.getLoopFor(Block);
      Levels[Inner].Seeds.push_back(&I);
      if (Kind != Look::Carrying)
        continue;
      Levels[Inner].Carries = true;
      size_t Outermost = Waiting.size();
      for (const Loop *L = Inner; L && Seen.insert(L).second;
           L = L->getParentLoop())
        if ((!isa<CallBase>(I) || !callsOtherCode(*L)) &&
            (Looks.Idiom.Within != LoopIdiom::Scope::Nests ||
             !L->isInnermost()))
          Waiting.insert(Waiting.begin() + Outermost,
                         {&Looks.Idiom, &I, L->getHeader()});
    }
  for (const auto &[L, Code] : Levels)
    if (Looks.Idiom.Within == LoopIdiom::Scope::AllCode && Code.Carries &&
        Code.Seeds.size() >= MinSteps)
      for (Instruction *I : drop_end(Code.Seeds, MinSteps - 1))
        Waiting.push_back({&Looks.Idiom, I, nullptr});
}

std::optional<Candidate> RegionFinder::next() {
  while (!Waiting.empty()) {
    Candidate C = Waiting.back();
    Waiting.pop_back();
    if (!Claimed.contains(C.Seed))
      return C;
  }
  return std::nullopt;
}

Expected<Region> RegionFinder::examine(const Candidate &C) {
  if (Patience <= 0)
    return createStringError(
        "the analysis reached its work limit for this function");
  int64_t Left = Patience;
  Expected<Region> Found = searchRegion(C, F, FAM, Left);
  if (Found)
    return Found;
  Patience = Left;
  // The next seeds are most likely part of the same thing.
  for (unsigned I = 0; !C.Header && I < MinSteps && !Waiting.empty() &&
                       Waiting.back().Seed->getParent() == C.Seed->getParent();
       ++I)
    Waiting.pop_back();
  return Found;
}

SmallVector<Instruction *> RegionFinder::claim(const Region &R) {
  SmallVector<Instruction *> Seeds;
  for (Instruction *I : R.Ran)
    if (any_of(Filters,
               [&](Prefilter &Looks) { return Looks.at(*I) != Look::Other; }) &&
        Claimed.insert(I).second)
      Seeds.push_back(I);
  return Seeds;
}

void limbs::printRegions(raw_ostream &OS, Function &F,
                         FunctionAnalysisManager &FAM) {
  std::vector<Prefilter> Filters = Prefilter::all();
  RegionFinder Finder(F, FAM, Filters);
  while (std::optional<Candidate> C = Finder.next()) {
    OS << (C->Header ? "  loop: " : "  straight line: ");
    Expected<Region> R = Finder.examine(*C);
    if (!R) {
      OS << "refused: " << toString(R.takeError()) << "\n";
      continue;
    }
    Finder.claim(*R);
    OS << "proved\n";
    auto Describe = [&](const Effect &E) {
      OS << E.Description << "; outputs " << E.Stores.size() << ", values "
         << E.LiveOuts.size() << ", other words " << E.OtherWords
         << ", overlap tests " << E.MustBeApart.size() << "\n";
    };
    if (const std::optional<Effect> &E = R->Every) {
      OS << "    every length from " << E->leastLength() << " to "
         << E->Lengths[0].Value;
      if (E->LeastUnequal)
        OS << ", unequal ones from " << E->LeastUnequal;
      OS << ", such as ";
      Describe(*E);
    } else if (!R->WhyNotEvery.empty()) {
      OS << "    no induction: " << R->WhyNotEvery << "\n";
    }
    for (const Instance &Each : R->Instances) {
      OS << "    ";
      for (auto [Given, Is] : zip_equal(R->Lengths, Each.What.Lengths)) {
        Given.Is->printAsOperand(OS, /*PrintType=*/false);
        OS << " = " << Is.Value << ": ";
      }
      Describe(Each.What);
    }
  }
}
