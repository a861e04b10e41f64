// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Under avr-gcc, inline assembly may overwrite r0 and the flags without saying
// so, and r1 if it clears it again. LLVM keeps products in r0 and passes a zero
// in r1, where a `mul` in the text destroys them. One pass declares the
// clobbers, and another keeps operands out of r1, which a clobber does not do.

#include "CodeGen/AsmStatement.h"
#include "CodeGen/MachineNames.h"
#include "CodeGen/Passes.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace karat;
using namespace llvm;

void karat::addAsmClobbers(Module &M, const BackEnd &) {
  for (CallBase *Call : AsmStatement::findAll(M)) {
    AsmStatement S(*Call);
    size_t Before = S.Operands.size();
    for (const char *Code : {"{r0}", "{sreg}"})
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

void karat::keepAsmOutOfR1(MachineFunction &MF, const BackEnd &AVR) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &I : Block) {
      if (!I.isInlineAsm())
        continue;
      for (const MachineOperand &Input : I.all_uses())
        if (Input.getReg().isVirtual() && !Input.isTied() &&
            TRI.lookThruCopyLike(Input.getReg(), &MRI) ==
                AVR.Names.reg(MachineReg::R1))
          MRI.constrainRegClass(Input.getReg(), &registerClass(MF, "LD8"));
    }
}
