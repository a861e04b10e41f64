// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Keeps the optimizer from turning masks into branches. Once it sees that a
// value is all zeros or all ones, it makes a selection of `x & mask`, and then
// a branch, or even two copies of a loop.
//
//     %m = sub i8 0, %bit               %m = sub i8 0, %bit
//     %r = and i8 %x, %m      becomes   %h = xor i8 %m, %zero
//                                       %r = and i8 %x, %h
//
// where the optimizer cannot know that %zero is zero: it is the address of a
// weak symbol that nothing defines. The code is right even if that stays in it.

#ifndef KARAT_LOWER_MASKS_H
#define KARAT_LOWER_MASKS_H

#include "llvm/IR/PassManager.h"
#include "llvm/IR/Value.h"

namespace karat {

/// Hides the masks of \p F, and shows again those that have become constants.
/// Returns whether it changed anything.
bool hideMasks(llvm::Function &F);
/// Whether \p V is the zero that hides a mask.
bool isHiddenZero(const llvm::Value *V);
/// Undoes the hiding, once the optimizer is finished.
bool revealMasks(llvm::Module &M);

struct HideMasksPass : llvm::PassInfoMixin<HideMasksPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace karat

#endif // KARAT_LOWER_MASKS_H
