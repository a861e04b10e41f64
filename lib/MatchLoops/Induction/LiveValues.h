// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a proof by induction has to keep of a region's variables between steps.

#ifndef KARAT_MATCHLOOPS_INDUCTION_LIVEVALUES_H
#define KARAT_MATCHLOOPS_INDUCTION_LIVEVALUES_H

#include "MatchLoops/Induction/NestInduction.h"

#include <map>

namespace karat::limbs {

class LiveValues {
public:
  explicit LiveValues(const Nest &Code) : Code(Code) {}

  /// The values that are used from \p Point on, other than those that could be
  /// computed before the region.
  llvm::ArrayRef<llvm::Instruction *> before(llvm::Instruction &Point);

private:
  const Nest &Code;
  std::map<llvm::Instruction *, std::vector<llvm::Instruction *>> Known;
};

/// A mask that has each bit of the integer \p V that some use of it can see.
llvm::APInt usedBits(const llvm::Value &V, unsigned Depth = 0);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_INDUCTION_LIVEVALUES_H
