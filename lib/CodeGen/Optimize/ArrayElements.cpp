// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// For an element of a global array, the back end adds the array's address to
// the index anew for every two bytes that it accesses. This hides the element's
// address behind empty assembly, so that the accesses use displacements.

#include "CodeGen/Optimize/ByteAssembly.h"
#include "CodeGen/Passes.h"

#include "AVR/Registers.h"

using namespace llvm;
using namespace karat;

/// The pairs of bytes that \p Block accesses within reach of \p Pointer.
static uint64_t pairsAccessed(const Value &Pointer, const BasicBlock &Block,
                              int64_t Offset = 0) {
  const DataLayout &DL = Block.getDataLayout();
  uint64_t Pairs = 0;
  for (const User *Next : Pointer.users()) {
    if (cast<Instruction>(Next)->getParent() != &Block || Offset < 0 ||
        Offset > MaxDisplacement)
      continue;
    APInt Further(DL.getIndexTypeSizeInBits(Pointer.getType()), 0);
    if (const auto *Field = dyn_cast<GetElementPtrInst>(Next);
        Field && Field->accumulateConstantOffset(DL, Further))
      Pairs += pairsAccessed(*Field, Block, Offset + Further.getSExtValue());
    else if (getLoadStorePointerOperand(Next) == &Pointer)
      Pairs += divideCeil(DL.getTypeStoreSize(getLoadStoreType(Next)), 2);
  }
  return Pairs;
}

void karat::shareElementAddresses(Function &F, const BackEnd &AVR) {
  if (!mayOptimize(F, AVR, "array-elements") || !hasAllRegisters(F, AVR.Target))
    return;
  for (GetElementPtrInst *Element : instructionsOf<GetElementPtrInst>(F)) {
    if (!isa<Constant>(Element->getPointerOperand()) ||
        Element->getAddressSpace() || Element->getType()->isVectorTy() ||
        Element->hasAllConstantIndices() ||
        pairsAccessed(*Element, *Element->getParent()) < 2)
      continue;
    IRBuilder<> B(Element->getNextNode());
    Value *Address = B.CreatePtrToInt(Element, B.getInt16Ty());
    ByteAssembly Asm(B);
    Asm.change(Address);
    Element->replaceUsesWithIf(
        B.CreateIntToPtr(Asm.finish(), Element->getType()),
        [&](Use &U) { return U.getUser() != Address; });
  }
}
