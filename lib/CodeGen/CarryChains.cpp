// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A constant part of a long addition is selected as `subi` or `sbci` of its
// negative, even beside parts that use `add` and `adc`. One kind then takes the
// other's carry for a borrow. This makes all parts of such a chain add.

#include "CodeGen/MachineNames.h"
#include "CodeGen/Passes.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace karat;
using namespace llvm;
using Op = MachineOp;

/// Turns \p I, which subtracts a constant, into an addition of its negative.
static void addInstead(MachineInstr &I, const MachineNames &Names) {
  MachineFunction &MF = *I.getMF();
  bool Pair = Names.is(I, {Op::SUBIWRdK, Op::SBCIWRdK});
  bool First = Names.is(I, {Op::SUBIRdK, Op::SUBIWRdK});
  // Both `subi` and `ldi` take the upper registers.
  Register Addend =
      MF.getRegInfo().cloneVirtualRegister(I.getOperand(0).getReg());
  Names.insert(I, Pair ? Op::LDIWRdK : Op::LDIRdK)
      .addDef(Addend)
      .addImm(SignExtend64(-I.getOperand(2).getImm(), Pair ? 16 : 8));
  I.setDesc(Names.instr(Pair ? (First ? Op::ADDWRdRr : Op::ADCWRdRr)
                             : (First ? Op::ADDRdRr : Op::ADCRdRr)));
  I.getOperand(2).ChangeToRegister(Addend, /*isDef=*/false);
}

static void repairBlock(MachineBasicBlock &Block, const MachineNames &Names) {
  const TargetRegisterInfo *TRI =
      Block.getParent()->getSubtarget().getRegisterInfo();
  SmallVector<MachineInstr *> Constants;
  bool Adds = false;
  for (MachineInstr &I : Block) {
    if (!I.modifiesRegister(Names.reg(MachineReg::SREG), TRI))
      continue;
    if (!Names.is(I, {Op::ADCRdRr, Op::ADCWRdRr, Op::SBCIRdK, Op::SBCIWRdK})) {
      Constants.clear();
      Adds = false;
    }
    Adds |= Names.is(I, {Op::ADDRdRr, Op::ADDWRdRr, Op::ADCRdRr, Op::ADCWRdRr});
    if (Names.is(I, {Op::SUBIRdK, Op::SUBIWRdK, Op::SBCIRdK, Op::SBCIWRdK}) &&
        I.getOperand(2).isImm())
      Constants.push_back(&I);
    while (Adds && !Constants.empty())
      addInstead(*Constants.pop_back_val(), Names);
  }
}

void karat::repairCarryChains(MachineFunction &MF, const BackEnd &AVR) {
  for (MachineBasicBlock &Block : MF)
    repairBlock(Block, AVR.Names);
}
