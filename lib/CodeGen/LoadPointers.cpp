// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A load of a pair may not overwrite its pointer, which has to be Z. The
// allocator of -O0 places the result first, may give it Z, and then runs out of
// registers. It does keep clear of a pointer that is in Z already.

#include "CodeGen/MachineNames.h"
#include "CodeGen/Passes.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace karat;
using namespace llvm;

static void pinPointer(MachineInstr &I, const MachineNames &Names) {
  if (I.isInlineAsm() || !I.getNumExplicitDefs() ||
      !I.getOperand(0).isEarlyClobber())
    return;
  const MachineRegisterInfo &MRI = I.getMF()->getRegInfo();
  for (MachineOperand &Use : I.explicit_uses()) {
    if (!Use.isReg() || !Use.getReg().isVirtual() || Use.isTied())
      continue;
    auto Free = to_vector(
        make_filter_range(*MRI.getRegClass(Use.getReg()),
                          [&](MCPhysReg Reg) { return !MRI.isReserved(Reg); }));
    if (Free.size() != 1)
      continue;
    Names.insert(I, MachineOp::COPY).addDef(Free[0]).addReg(Use.getReg());
    Use.setReg(Free[0]);
    Use.setIsKill();
  }
}

void karat::pinLoadPointers(MachineFunction &MF, const BackEnd &AVR) {
  if (AVR.Target.getOptLevel() != CodeGenOptLevel::None)
    return;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &I : Block)
      pinPointer(I, AVR.Names);
}
