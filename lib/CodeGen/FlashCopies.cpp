// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end turns a copy out of `__flash` into a call of memcpy, which reads
// RAM. This makes it a loop of loads, which keep their address space.

#include "CodeGen/Passes.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LowerMemIntrinsics.h"

using namespace karat;
using namespace llvm;

void karat::expandFlashCopies(Module &M, const BackEnd &) {
  TargetTransformInfo Bytewise(M.getDataLayout());
  for (MemTransferInst *Old : instructionsOf<MemTransferInst>(M)) {
    if (!Old->getSourceAddressSpace())
      continue;
    // Flash and RAM never overlap, so a move is a copy too.
    CallInst *Copy = IRBuilder<>(Old).CreateMemCpy(
        Old->getRawDest(), Align(1), Old->getRawSource(), Align(1),
        Old->getLength(), Old->isVolatile());
    Old->eraseFromParent();
    expandMemCpyAsLoop(cast<MemCpyInst>(Copy), Bytewise);
    Copy->eraseFromParent();
  }
}
