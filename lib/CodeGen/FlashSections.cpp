// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end ignores -fdata-sections for data in flash, so the linker cannot
// drop what is unused. This gives each such variable a section of its own.

#include "CodeGen/Marks.h"
#include "CodeGen/Passes.h"

#include "llvm/Target/TargetMachine.h"

using namespace karat;
using namespace llvm;

void karat::separateFlashData(Module &M, const BackEnd &AVR) {
  if (!AVR.Target.getDataSections())
    return;
  for (GlobalVariable &G : M.globals()) {
    bool InFlash = G.hasSection() ? G.getSection() == FlashSection
                                  : G.getAddressSpace() == FlashAddressSpace;
    if (InFlash && !G.isDeclaration())
      G.setSection((Twine(FlashSection) + "." + G.getName()).str());
  }
}
