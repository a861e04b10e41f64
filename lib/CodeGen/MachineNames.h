// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The opcodes and registers of the AVR back end. LLVM installs no header for
// them, so they are looked up by name, all at once, before any pass runs.

#ifndef KARAT_CODEGEN_MACHINENAMES_H
#define KARAT_CODEGEN_MACHINENAMES_H

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/MC/MCInstrInfo.h"

namespace karat {

enum class MachineOp : uint8_t {
#define KARAT_MACHINE_OPCODE(Name) Name,
#include "CodeGen/MachineNames.def"
};

enum class MachineReg : uint8_t {
#define KARAT_MACHINE_REGISTER(Name) Name,
#include "CodeGen/MachineNames.def"
};

class MachineNames {
public:
  /// Stops the compiler if the back end lacks one of the names.
  explicit MachineNames(const llvm::TargetMachine &Target);

  const llvm::MCInstrDesc &instr(MachineOp Op) const {
    return *Instrs[size_t(Op)];
  }
  llvm::MCRegister reg(MachineReg Reg) const { return Regs[size_t(Reg)]; }
  bool is(const llvm::MachineInstr &I, llvm::ArrayRef<MachineOp> Ops) const;

  /// Starts an instruction just before \p Next, with its debug location.
  llvm::MachineInstrBuilder insert(llvm::MachineInstr &Next,
                                   MachineOp Op) const;

private:
  std::vector<const llvm::MCInstrDesc *> Instrs;
  std::vector<llvm::MCRegister> Regs;
};

/// The register class \p Name. Stops the compiler if there is none.
const llvm::TargetRegisterClass &registerClass(const llvm::MachineFunction &MF,
                                               llvm::StringRef Name);

} // namespace karat

#endif // KARAT_CODEGEN_MACHINENAMES_H
