// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end takes the result of __unordsf2, which tests for a NaN, to be 0
// or 1. avr-libc's is 0 or 255, so this keeps only its lowest bit.

#include "CodeGen/MachineNames.h"
#include "CodeGen/Passes.h"

using namespace karat;
using namespace llvm;

void karat::repairUnorderedFloats(MachineFunction &MF, const BackEnd &AVR) {
  MCRegister Result = AVR.Names.reg(MachineReg::R24);
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &I : Block)
      if (I.isCall() && I.getOperand(0).isSymbol() &&
          StringRef(I.getOperand(0).getSymbolName()) == "__unordsf2")
        BuildMI(Block, std::next(I.getIterator()), I.getDebugLoc(),
                AVR.Names.instr(MachineOp::ANDIRdK), Result)
            .addReg(Result)
            .addImm(1);
}
