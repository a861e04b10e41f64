// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Moves a loop that seldom runs into a function of its own, so that the code
// around it need not save the loop's registers; private to this library.

#ifndef KARAT_LOWER_RARELOOP_H
#define KARAT_LOWER_RARELOOP_H

#include "llvm/IR/Function.h"

namespace karat {

/// \p Body is the one block of the loop, and has a preheader and one exit. It
/// stays if its values would not all be passed in registers that need no
/// saving. Invalidates all analyses.
void moveOutRareLoop(llvm::BasicBlock &Body);

bool holdsRareLoop(const llvm::Function &F);

} // namespace karat

#endif // KARAT_LOWER_RARELOOP_H
