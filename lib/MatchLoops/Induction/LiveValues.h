// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a proof by induction has to keep of a region's variables between steps.

#ifndef KARAT_MATCHLOOPS_INDUCTION_LIVEVALUES_H
#define KARAT_MATCHLOOPS_INDUCTION_LIVEVALUES_H

#include "MatchLoops/Induction/NestInduction.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

#include <map>

namespace karat::limbs {

class LiveValues {
public:
  explicit LiveValues(const Nest &Code) : Code(Code) {}

  /// The values that are used from \p Point on, other than those that could be
  /// computed before the region. In a helper, its arguments are among them.
  llvm::ArrayRef<llvm::Value *> before(llvm::Instruction &Point);
  /// The loops of \p F, which has the region or is a helper.
  const llvm::LoopInfo &loopsOf(llvm::Function &F);

private:
  struct Helper {
    explicit Helper(llvm::Function &F) : DT(F), Loops(DT) {}
    llvm::DominatorTree DT;
    llvm::LoopInfo Loops;
  };
  Helper *helperFor(llvm::Function &F);

  const Nest &Code;
  std::map<llvm::Function *, Helper> Helpers;
  std::map<llvm::Instruction *, std::vector<llvm::Value *>> Known;
};

/// A mask that has each bit of the integer \p V that some use of it can see.
llvm::APInt usedBits(const llvm::Value &V, unsigned Depth = 0);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_INDUCTION_LIVEVALUES_H
