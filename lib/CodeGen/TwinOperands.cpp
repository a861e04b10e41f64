// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Shifts move the carry into a byte with `adc x, x` or `sbc x, x`, whose result
// does not depend on all of x. Where x is undefined, the allocator feels free
// to use two different registers. One pass marks these instructions before
// allocation, and another gives both operands one register after it.

#include "CodeGen/MachineNames.h"
#include "CodeGen/Passes.h"

using namespace karat;
using namespace llvm;

/// The back end itself sets this flag only on calls.
constexpr MachineInstr::MIFlag HasTwins = MachineInstr::NoMerge;

static bool canHaveTwins(const MachineInstr &I, const MachineNames &Names) {
  return Names.is(I,
                  {MachineOp::ADDRdRr, MachineOp::ADCRdRr, MachineOp::SBCRdRr});
}

void karat::markTwinOperands(MachineFunction &MF, const BackEnd &AVR) {
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &I : Block)
      if (canHaveTwins(I, AVR.Names) &&
          I.getOperand(1).getReg() == I.getOperand(2).getReg() &&
          I.getOperand(1).getSubReg() == I.getOperand(2).getSubReg())
        I.setFlag(HasTwins);
}

void karat::joinTwinOperands(MachineFunction &MF, const BackEnd &AVR) {
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &I : Block) {
      if (!I.getFlag(HasTwins) || !canHaveTwins(I, AVR.Names))
        continue;
      I.clearFlag(HasTwins);
      // At -O0 even the operand that is tied to the result can differ from it.
      MachineOperand &First = I.getOperand(1), &Second = I.getOperand(2);
      First.setReg(I.getOperand(0).getReg());
      Second.setReg(First.getReg());
      Second.setIsUndef(First.isUndef());
      Second.setIsKill(false);
    }
}
