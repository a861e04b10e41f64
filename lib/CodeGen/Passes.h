// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the passes of Passes.def have in common.

#ifndef KARAT_CODEGEN_PASSES_H
#define KARAT_CODEGEN_PASSES_H

#include "AVR/Device.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace llvm {
class MachineFunction;
class TargetMachine;
} // namespace llvm

namespace karat {

class MachineNames;

/// What a pass knows about the code generator that it runs in.
struct BackEnd {
  const llvm::TargetMachine &Target;
  const Device &Chip;
  const MachineNames &Names;
};

/// What a pass of each stage works on.
namespace unit {
using Optimized = llvm::Module;
using Prepared = llvm::Function;
using Emitted = llvm::MachineFunction;
using Selected = llvm::MachineFunction;
using Allocated = llvm::MachineFunction;
using Framed = llvm::MachineFunction;
using Placed = llvm::MachineFunction;
using Relaxed = llvm::MachineFunction;
} // namespace unit

#define KARAT_PASS(Name, Work, Stage) void Work(unit::Stage &, const BackEnd &);
#include "CodeGen/Passes.def"

/// All instructions of one class, in a list that outlasts their rewriting.
template <class T> llvm::SmallVector<T *> instructionsOf(llvm::Function &F) {
  llvm::SmallVector<T *> Found;
  for (llvm::Instruction &I : instructions(F))
    if (auto *Match = llvm::dyn_cast<T>(&I))
      Found.push_back(Match);
  return Found;
}
template <class T> llvm::SmallVector<T *> instructionsOf(llvm::Module &M) {
  llvm::SmallVector<T *> Found;
  for (llvm::Function &F : M)
    Found.append(instructionsOf<T>(F));
  return Found;
}

/// Gives the uses of \p Old to \p New, and erases it.
inline void replace(llvm::Instruction &Old, llvm::Value *New) {
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

/// Whether an option asks for nothing but the repairs.
bool repairsOnly();

/// Whether the pass \p Name, which only optimizes, should run on \p F. At -O0,
/// -Og and -O1 none does, so that a debugger finds the variables.
bool mayOptimize(const llvm::Function &F, const BackEnd &AVR,
                 llvm::StringRef Name);

/// Reports an error. \p Message names the construct and the way round it.
void refuse(const llvm::Function &F, const llvm::Twine &Message,
            const llvm::DebugLoc &Where = {});

} // namespace karat

#endif // KARAT_CODEGEN_PASSES_H
