// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `__flash` data and functions share an address space. In an initializer the
// back end writes every address there in words, which is right only for
// functions. This names the data through a declaration in the ordinary space.

#include "CodeGen/Marks.h"
#include "CodeGen/Passes.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Mangler.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace karat;
using namespace llvm;

namespace {

struct ByteAddresses final : ValueMaterializer {
  Value *materialize(Value *V) override {
    auto *Data = dyn_cast<GlobalValue>(V);
    if (!Data || Data->getAddressSpace() != FlashAddressSpace ||
        Data->getValueType()->isFunctionTy())
      return nullptr;
    // A leading \1 makes the rest the symbol's exact name.
    SmallString<32> Name("\1");
    Mangler().getNameWithPrefix(Name, Data, /*CannotUsePrivateLabel=*/false);
    auto *Twin = new GlobalVariable(
        *Data->getParent(), Type::getInt8Ty(V->getContext()),
        /*isConstant=*/true, GlobalValue::ExternalLinkage, nullptr, Name);
    return ConstantExpr::getAddrSpaceCast(Twin, Data->getType());
  }
};

} // namespace

void karat::repairFlashPointers(Module &M, const BackEnd &) {
  if (none_of(M.globals(), [](const GlobalVariable &G) {
        return G.getAddressSpace() == FlashAddressSpace;
      }))
    return;
  ValueToValueMapTy Known;
  ByteAddresses Twins;
  for (GlobalVariable &G : M.globals())
    if (G.hasInitializer() && !G.getName().starts_with("llvm."))
      G.setInitializer(
          MapValue(G.getInitializer(), Known, RF_None, nullptr, &Twins));
}
