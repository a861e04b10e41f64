// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Under avr-gcc, inline assembly may overwrite r0 and the flags without saying
// so, and r1 if it clears it again. LLVM keeps products in r0 and passes a zero
// in r1, where a `mul` in the text destroys them. This declares those clobbers.

#include "CodeGen/AsmStatement.h"
#include "CodeGen/Passes.h"

using namespace karat;
using namespace llvm;

void karat::addAsmClobbers(Module &M, const BackEnd &) {
  for (CallBase *Call : AsmStatement::findAll(M)) {
    AsmStatement S(*Call);
    size_t Before = S.Operands.size();
    for (const char *Code : {"{r0}", "{r1}", "{sreg}"})
      if (!S.Text.empty() && none_of(S.Operands, [&](const AsmOperand &O) {
            return O.Code == Code;
          })) {
        AsmOperand &Clobber = S.Operands.emplace_back();
        Clobber.Kind = InlineAsm::isClobber;
        Clobber.Code = Code;
      }
    if (S.Operands.size() != Before)
      S.commit();
  }
}
