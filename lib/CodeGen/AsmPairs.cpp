// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// avr-gcc gives a 16-bit operand of inline assembly an even register, and users
// rely on that for `movw`. LLVM may choose an odd one, which its assembler then
// encodes as another pair, with no error.

#include "CodeGen/MachineNames.h"
#include "CodeGen/Passes.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace karat;
using namespace llvm;

static void alignPairs(MachineInstr &Asm) {
  MachineRegisterInfo &MRI = Asm.getMF()->getRegInfo();
  const TargetRegisterClass &Even = registerClass(*Asm.getMF(), "DREGSMOVW");
  // Each operand is a word of flags, and then its registers.
  unsigned At = InlineAsm::MIOp_FirstOperand;
  while (At < Asm.getNumOperands() && Asm.getOperand(At).isImm()) {
    MachineOperand &Word = Asm.getOperand(At);
    InlineAsm::Flag Old(Word.getImm());
    const MachineOperand &First = Asm.getOperand(At + 1);
    At += 1 + Old.getNumOperandRegisters();
    if (!First.isReg() || !First.getReg().isVirtual() || Old.isMemKind())
      continue;
    const TargetRegisterClass *Class =
        MRI.constrainRegClass(First.getReg(), &Even);
    // The allocator widens the class again to what the flags allow.
    if (unsigned Unused = 0; Class && Old.hasRegClassConstraint(Unused)) {
      InlineAsm::Flag New(Old.getKind(), Old.getNumOperandRegisters());
      New.setRegClass(Class->getID());
      Word.setImm(New);
    }
  }
}

void karat::alignAsmPairs(MachineFunction &MF, const BackEnd &) {
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &I : Block)
      if (I.isInlineAsm() &&
          StringRef(I.getOperand(InlineAsm::MIOp_AsmString).getSymbolName())
              .contains_insensitive("movw"))
        alignPairs(I);
}
