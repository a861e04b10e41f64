// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A function with a frame of fixed size stores the stack arguments of its calls
// through Y. Any other function moves the stack pointer by way of Z, and stores
// through Z. The back end decides that after register allocation, so whatever
// the allocator has put into Z is lost, or sends the stores astray.
//
// This says before allocation that Z is overwritten, and gives the stores an
// ordinary pointer.

#include "CodeGen/MachineNames.h"
#include "CodeGen/Passes.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace karat;
using namespace llvm;
using Op = MachineOp;

void karat::repairOutgoingArguments(MachineFunction &MF, const BackEnd &AVR) {
  // A frame can still be added, but not taken away.
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  if (Frame.getObjectIndexEnd() > 0 && !Frame.hasVarSizedObjects())
    return;
  const MachineNames &Names = AVR.Names;
  for (MachineBasicBlock &Block : MF) {
    // A copy of the stack pointer, if one was made since it last moved.
    Register Base;
    for (MachineInstr &I : Block) {
      if (Names.is(I, Op::ADJCALLSTACKDOWN) && I.getOperand(0).getImm()) {
        MachineInstrBuilder(MF, I).addDef(Names.reg(MachineReg::R31R30),
                                          RegState::Implicit | RegState::Dead);
        Base = Register();
      }
      if (!Names.is(I, {Op::STDSPQRr, Op::STDWSPQRr}))
        continue;
      if (!Base) {
        Base = MF.getRegInfo().createVirtualRegister(
            &registerClass(MF, "PTRDISPREGS"));
        Names.insert(I, Op::SPREAD)
            .addDef(Base)
            .addReg(Names.reg(MachineReg::SP));
      }
      bool Pair = Names.is(I, Op::STDWSPQRr);
      I.setDesc(Names.instr(Pair ? Op::STDWPtrQRr : Op::STDPtrQRr));
      I.getOperand(0).setReg(Base);
    }
  }
}
