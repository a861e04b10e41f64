// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A constructor with a priority goes into a section that the AVR linker scripts
// do not collect, so it would never run. avr-gcc refuses it too.

#include "CodeGen/Passes.h"

#include "llvm/IR/Constants.h"

using namespace karat;
using namespace llvm;

void karat::refusePriorities(Module &M, const BackEnd &) {
  constexpr unsigned NoPriority = 65535;
  for (StringRef Name : {"llvm.global_ctors", "llvm.global_dtors"}) {
    const GlobalVariable *List = M.getNamedGlobal(Name);
    if (!List || !List->hasInitializer())
      continue;
    for (const Value *Each : List->getInitializer()->operand_values()) {
      const auto *Entry = cast<Constant>(Each);
      const auto *F = dyn_cast<Function>(Entry->getAggregateElement(1U));
      if (F && Entry->getAggregateElement(0U)->getUniqueInteger() != NoPriority)
        refuse(*F, "priorities of constructors and destructors are not "
                   "supported on AVR; call them in order from one without a "
                   "priority, or use the sections .init1 to .init8");
    }
  }
}
