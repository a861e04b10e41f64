// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchLoops/Helpers.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

static bool hasNestedLoops(const Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Edges;
  FindFunctionBackedges(F, Edges);
  if (Edges.size() < 2)
    return false;
  DominatorTree DT(const_cast<Function &>(F));
  return LoopInfo(DT).getTopLevelLoops().size() != Edges.size();
}

bool limbs::isSmallHelper(const Function *F) {
  constexpr unsigned MaxBlocks = 20, MaxInstructions = 300;
  return F && !F->isDeclaration() && !F->isInterposable() && !F->isVarArg() &&
         !F->hasOptNone() && !F->hasFnAttribute(Attribute::Naked) &&
         F->size() <= MaxBlocks &&
         F->getInstructionCount() <= MaxInstructions &&
         none_of(F->args(),
                 std::mem_fn(&Argument::hasPassPointeeByValueCopyAttr)) &&
         !hasNestedLoops(*F);
}
