// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CodeGen/MachineNames.h"

#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace karat;
using namespace llvm;

/// The number below \p Count whose name is \p Name.
static unsigned numberOf(StringRef Name, unsigned Count,
                         function_ref<StringRef(unsigned)> NameOf) {
  for (unsigned Number = 0; Number < Count; ++Number)
    if (NameOf(Number) == Name)
      return Number;
  reportFatalUsageError("karat: this LLVM's AVR back end has no '" + Name +
                        "', so Karat cannot repair its code");
}

MachineNames::MachineNames(const TargetMachine &Target) {
  const MCInstrInfo &InstrInfo = *Target.getMCInstrInfo();
  const MCRegisterInfo &RegInfo = *Target.getMCRegisterInfo();
  auto OpcodeName = [&](unsigned Number) { return InstrInfo.getName(Number); };
  auto RegName = [&](unsigned Number) { return RegInfo.getName(Number); };
#define KARAT_MACHINE_OPCODE(Name)                                             \
  Instrs.push_back(                                                            \
      &InstrInfo.get(numberOf(#Name, InstrInfo.getNumOpcodes(), OpcodeName)));
#define KARAT_MACHINE_REGISTER(Name)                                           \
  Regs.emplace_back(numberOf(#Name, RegInfo.getNumRegs(), RegName));
#include "CodeGen/MachineNames.def"
}

bool MachineNames::is(const MachineInstr &I, ArrayRef<MachineOp> Ops) const {
  return any_of(Ops, [&](MachineOp Op) {
    return I.getOpcode() == instr(Op).getOpcode();
  });
}

MachineInstrBuilder MachineNames::insert(MachineInstr &Next,
                                         MachineOp Op) const {
  return BuildMI(*Next.getParent(), Next, Next.getDebugLoc(), instr(Op));
}

const TargetRegisterClass &karat::registerClass(const MachineFunction &MF,
                                                StringRef Name) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  return *TRI.getRegClass(
      numberOf(Name, TRI.getNumRegClasses(), [&](unsigned Number) {
        return TRI.getRegClassName(TRI.getRegClass(Number));
      }));
}
