// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A function with a frame of fixed size stores the stack arguments of its calls
// through Y. Any other function moves the stack pointer by way of Z, and stores
// through Z. The back end decides that after register allocation, so whatever
// the allocator has put into Z is lost, or sends the stores astray. And either
// way, a byte beyond the reach of `std` is stored at the wrong place.
//
// This says before allocation that Z is overwritten, and gives those stores an
// ordinary pointer that reaches their place.

#include "CodeGen/MachineNames.h"
#include "CodeGen/Passes.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace karat;
using namespace llvm;
using Op = MachineOp;

/// The displacements below this reach a whole pair.
constexpr int64_t Reach = 63;

/// A register that holds the stack pointer plus \p Offset before \p Store.
static Register pointIntoStack(MachineInstr &Store, int64_t Offset,
                               const MachineNames &Names) {
  MachineFunction &MF = *Store.getMF();
  const TargetRegisterClass &Pointers = registerClass(MF, "PTRDISPREGS");
  Register Top = MF.getRegInfo().createVirtualRegister(&Pointers);
  Names.insert(Store, Op::SPREAD).addDef(Top).addReg(Names.reg(MachineReg::SP));
  if (!Offset)
    return Top;
  Register Moved = MF.getRegInfo().createVirtualRegister(&Pointers);
  Names.insert(Store, Op::SUBIWRdK).addDef(Moved).addReg(Top).addImm(-Offset);
  return Moved;
}

void karat::repairOutgoingArguments(MachineFunction &MF, const BackEnd &AVR) {
  // A frame can still be added, but not taken away.
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  bool ThroughY = Frame.getObjectIndexEnd() > 0 && !Frame.hasVarSizedObjects();
  const MachineNames &Names = AVR.Names;
  for (MachineBasicBlock &Block : MF) {
    // The pointers made since the stack pointer last moved, by their offsets.
    SmallDenseMap<int64_t, Register> Bases;
    for (MachineInstr &I : Block) {
      if (Names.is(I, Op::ADJCALLSTACKDOWN)) {
        Bases.clear();
        if (!ThroughY && I.getOperand(0).getImm())
          MachineInstrBuilder(MF, I).addDef(Names.reg(MachineReg::R31R30),
                                            RegState::Implicit |
                                                RegState::Dead);
      }
      if (!Names.is(I, {Op::STDSPQRr, Op::STDWSPQRr}))
        continue;
      MachineOperand &Displacement = I.getOperand(1);
      int64_t Offset = Displacement.getImm() / Reach * Reach;
      if (ThroughY && !Offset)
        continue;
      Register &Base = Bases[Offset];
      if (!Base)
        Base = pointIntoStack(I, Offset, Names);
      bool Pair = Names.is(I, Op::STDWSPQRr);
      I.setDesc(Names.instr(Pair ? Op::STDWPtrQRr : Op::STDPtrQRr));
      I.getOperand(0).setReg(Base);
      Displacement.setImm(Displacement.getImm() - Offset);
    }
  }
}
