// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// After a `mul`, the back end clears r1 behind the copies that fetch the
// product from r1:r0. Under -g a debug record can stand among those copies, and
// r1 is then cleared too early. This moves such records behind the copies.

#include "CodeGen/MachineNames.h"
#include "CodeGen/Passes.h"

using namespace karat;
using namespace llvm;

void karat::gatherProductCopies(MachineFunction &MF, const BackEnd &AVR) {
  Register R0 = AVR.Names.reg(MachineReg::R0),
           R1 = AVR.Names.reg(MachineReg::R1);
  for (MachineBasicBlock &Block : MF) {
    SmallVector<MachineInstr *> Records;
    for (MachineInstr &I : make_early_inc_range(Block)) {
      if (I.isDebugInstr()) {
        Records.push_back(&I);
        continue;
      }
      // So early, a zero is not yet a copy of r1.
      if (I.isCopy() && is_contained({R0, R1}, I.getOperand(1).getReg()) &&
          !Records.empty())
        I.moveBefore(Records.front());
      else
        Records.clear();
    }
  }
}
