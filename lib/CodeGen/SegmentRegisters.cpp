// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// RAMPZ holds the top byte of an address in flash beyond 64 KB. A handler that
// changes it spoils the far read that it interrupted, but the back end does not
// save it.
//
// On devices with external RAM beyond 64 KB, RAMPD to RAMPZ extend addresses in
// RAM too. There compiled code needs them to be zero, in handlers and after far
// reads.

#include "CodeGen/MachineNames.h"
#include "CodeGen/Passes.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace karat;
using namespace llvm;
using Op = MachineOp;

constexpr int PortRAMPD = 0x38, PortRAMPZ = 0x3b;

static bool isHandler(const Function &F) {
  return !F.hasFnAttribute(Attribute::Naked) &&
         (F.hasFnAttribute("signal") || F.hasFnAttribute("interrupt") ||
          is_contained({CallingConv::AVR_SIGNAL, CallingConv::AVR_INTR},
                       F.getCallingConv()));
}

/// Saves the ports from \p First to RAMPZ, next to where SREG is saved.
static void saveInHandler(MachineFunction &MF, int First, const BackEnd &AVR) {
  const MachineNames &Names = AVR.Names;
  MCRegister R0 = Names.reg(MachineReg::R0);
  auto Is = [&](Op Wanted) {
    return [&, Wanted](const MachineInstr &I) { return Names.is(I, Wanted); };
  };

  // The prologue begins with: push r0; in r0, SREG; push r0.
  MachineInstr &Body = *std::next(find_if(MF.front(), Is(Op::INRdA)), 2);
  for (int Port = First; Port <= PortRAMPZ; ++Port) {
    Names.insert(Body, Op::INRdA).addDef(R0).addImm(Port);
    Names.insert(Body, Op::PUSHRr).addReg(R0);
  }
  if (AVR.Chip.HasFarRAM) {
    Names.insert(Body, Op::EORRdRr).addDef(R0).addReg(R0).addReg(R0);
    for (int Port = First; Port <= PortRAMPZ; ++Port)
      Names.insert(Body, Op::OUTARr).addImm(Port).addReg(R0);
  }

  // An epilogue ends with: pop r0; out SREG, r0; pop r0; reti.
  for (MachineBasicBlock &Block : MF) {
    if (!Block.isReturnBlock())
      continue;
    MachineInstr &Rest = *std::next(find_if(reverse(Block), Is(Op::OUTARr)));
    for (int Port = PortRAMPZ; Port >= First; --Port) {
      Names.insert(Rest, Op::POPRd).addDef(R0);
      Names.insert(Rest, Op::OUTARr).addImm(Port).addReg(R0);
    }
  }
}

void karat::clearAfterFarReads(MachineFunction &MF, const BackEnd &AVR) {
  if (!AVR.Chip.HasFarRAM)
    return;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &I : Block)
      if (AVR.Names.is(I, {Op::ELPMBRdZ, Op::ELPMWRdZ}))
        BuildMI(Block, std::next(I.getIterator()), I.getDebugLoc(),
                AVR.Names.instr(Op::OUTARr))
            .addImm(PortRAMPZ)
            .addReg(AVR.Names.reg(MachineReg::R1));
}

void karat::saveSegmentRegisters(MachineFunction &MF, const BackEnd &AVR) {
  if (!isHandler(MF.getFunction()))
    return;
  if (AVR.Chip.HasFarRAM)
    saveInHandler(MF, PortRAMPD, AVR);
  // Every far read needs Z, and every call counts as changing it.
  else if (AVR.Chip.HasFarFlash &&
           MF.getRegInfo().isPhysRegModified(AVR.Names.reg(MachineReg::R31R30)))
    saveInHandler(MF, PortRAMPZ, AVR);
}
