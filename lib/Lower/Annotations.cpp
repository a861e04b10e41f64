// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/Annotations.h"
#include "CodeGen/Marks.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace karat;
using namespace llvm;

/// \p Entry starts with the annotated value and the annotation's text.
static bool apply(const Value *Entry) {
  const auto *Fields = dyn_cast<ConstantStruct>(Entry);
  StringRef Text;
  if (!Fields || Fields->getNumOperands() < 2 ||
      !getConstantStringInfo(Fields->getOperand(1), Text))
    return false;
  auto *F = dyn_cast<Function>(Fields->getOperand(0)->stripPointerCasts());
  auto [Key, Setting] = Text.split('=');
  if (!F ||
      !is_contained({TimingAttribute, GoalAttribute, LeaveAloneAttribute}, Key))
    return false;
  F->addFnAttr(Key, Setting);
  if (!F->hasFnAttribute(Attribute::AlwaysInline))
    F->addFnAttr(Attribute::NoInline);
  return true;
}

bool karat::applyAnnotations(Module &M) {
  GlobalVariable *List = M.getNamedGlobal("llvm.global.annotations");
  auto *Entries = List && List->hasInitializer()
                      ? dyn_cast<ConstantArray>(List->getInitializer())
                      : nullptr;
  if (!Entries)
    return false;
  SmallVector<Constant *> Others;
  for (Value *Entry : Entries->operand_values())
    if (!apply(Entry))
      Others.push_back(cast<Constant>(Entry));
  if (Others.size() == Entries->getNumOperands())
    return false;

  // An entry would keep its function alive.
  if (Others.empty())
    List->eraseFromParent();
  else
    List->replaceInitializer(ConstantArray::get(
        ArrayType::get(Others.front()->getType(), Others.size()), Others));
  return true;
}
