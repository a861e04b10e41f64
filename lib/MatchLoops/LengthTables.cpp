// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Pointers have no types, but the tag for alias analysis on a load names the
// struct that it reads, with the offsets of all its fields.

#include "MatchLoops/LengthTables.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

static uint64_t offsetIn(const MDNode &Node, unsigned Operand) {
  const auto *Offset =
      mdconst::dyn_extract<ConstantInt>(Node.getOperand(Operand));
  return Offset ? Offset->getZExtValue() : UINT64_MAX;
}

/// Adds the field at \p Wanted of each struct in \p C whose fields are at
/// \p Offsets.
static void addEntries(Constant &C, ArrayRef<uint64_t> Offsets, uint64_t Wanted,
                       const DataLayout &Layout,
                       SmallSetVector<Constant *, 4> &Found) {
  if (!isa<ConstantAggregate>(C))
    return;
  if (auto *Struct = dyn_cast<StructType>(C.getType())) {
    const StructLayout &Fields = *Layout.getStructLayout(Struct);
    if (equal(Offsets, Fields.getMemberOffsets(),
              [](uint64_t X, TypeSize Y) { return X == Y.getFixedValue(); }) &&
        is_contained(Offsets, Wanted))
      Found.insert(
          C.getAggregateElement(Fields.getElementContainingOffset(Wanted)));
  }
  for (Value *Part : C.operand_values())
    addEntries(*cast<Constant>(Part), Offsets, Wanted, Layout, Found);
}

SmallVector<ConstantInt *> karat::limbs::findTableEntries(LoadInst &Load) {
  const MDNode *Tag = Load.getMetadata(LLVMContext::MD_tbaa);
  const auto *Struct = Tag && Tag->getNumOperands() > 2
                           ? dyn_cast<MDNode>(Tag->getOperand(0))
                           : nullptr;
  if (!Struct || Struct == Tag->getOperand(1))
    return {};
  SmallVector<uint64_t> Offsets;
  for (unsigned I = 2; I < Struct->getNumOperands(); I += 2)
    Offsets.push_back(offsetIn(*Struct, I));

  SmallSetVector<Constant *, 4> Found;
  for (GlobalVariable &Table : Load.getModule()->globals())
    if (Table.isConstant() && Table.hasInitializer())
      addEntries(*Table.getInitializer(), Offsets, offsetIn(*Tag, 2),
                 Load.getDataLayout(), Found);
  SmallVector<ConstantInt *> Entries;
  for (Constant *Entry : Found)
    if (Entry->getType() == Load.getType() && isa<ConstantInt>(Entry))
      Entries.push_back(cast<ConstantInt>(Entry));
  return Entries;
}
