// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Between a machine function and the form that the optimizer on bytes works on.
//
// The saving of registers is not part of that form. It is written afresh, for
// the registers that the new code changes.

#ifndef KARAT_CODEGEN_OPTIMIZE_BYTEBRIDGE_H
#define KARAT_CODEGEN_OPTIMIZE_BYTEBRIDGE_H

#include "AVR/ByteCode.h"
#include "AVR/Instruction.h"
#include "CodeGen/MachineNames.h"

#include "llvm/CodeGen/MachineFunction.h"

namespace karat {

/// A machine instruction that the optimizer understands.
struct ByteForm {
  MachineOp Machine;
  bytes::Op Code;
  /// A letter for each operand: D and S where they are written or read, d where
  /// D is read, s where S is written, K for Imm, and 1 for that constant.
  llvm::StringLiteral Operands;
  /// The same instruction in a kernel, or Nop.
  Opcode InKernel;
};
llvm::ArrayRef<ByteForm> byteForms();

class ByteBridge {
public:
  ByteBridge(llvm::MachineFunction &MF, const MachineNames &Names);

  /// None if the function has something that the optimizer must not meet.
  std::optional<bytes::Routine> read();
  /// Replaces the function's code by \p F, which was made from what read()
  /// gave.
  void write(bytes::Routine F);

private:
  /// What an Insn stands for.
  struct Source {
    enum Kind : uint8_t { Plain, Saves, Restores, Frame } What = Plain;
    llvm::SmallVector<llvm::MachineInstr *, 1> Code;
  };
  using Instrs = llvm::ArrayRef<llvm::MachineInstr *>;

  // In ByteReader.cpp.
  bytes::Places placesOf(llvm::MCRegister Reg) const;
  unsigned note(Source::Kind What, Instrs Code);
  bytes::Insn opaque(Instrs Code, Source::Kind What = Source::Plain);
  std::optional<bytes::Insn> decode(llvm::MachineInstr &I);
  bool readKernel(llvm::MachineInstr &Asm, std::vector<bytes::Insn> &Into);
  bool isSave(const llvm::MachineInstr &I, MachineOp Op) const;
  size_t frameCodeAt(Instrs Code) const;
  bool readBlock(llvm::MachineBasicBlock &Block, bytes::Block &Into);

  // In ByteWriter.cpp.
  void dropUnusedFrame(bytes::Routine &F) const;
  void emit(llvm::MachineBasicBlock &Block, bytes::Insn I);

  llvm::MachineFunction &MF;
  const MachineNames &Names;
  const llvm::TargetRegisterInfo &TRI;
  /// By number, and for pairs by that of their low half.
  llvm::MCRegister Bytes[NumRegs], Pairs[NumRegs];
  std::vector<Source> Sources;
  /// The operands that symbolic constants stand for.
  std::vector<llvm::MachineOperand> Symbols;
  /// The registers that the prologue saves, and those that it may.
  RegMask Saved = 0, Savable = 0;
};

} // namespace karat

#endif // KARAT_CODEGEN_OPTIMIZE_BYTEBRIDGE_H
