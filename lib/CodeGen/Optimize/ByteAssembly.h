// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Builds inline assembly on the single bytes of integers, for what the back end
// does badly. The optimizer on bytes later renames its registers, and drops
// what is not needed.

#ifndef KARAT_CODEGEN_OPTIMIZE_BYTEASSEMBLY_H
#define KARAT_CODEGEN_OPTIMIZE_BYTEASSEMBLY_H

#include "llvm/IR/IRBuilder.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace karat {

class ByteAssembly {
public:
  using Names = llvm::SmallVector<std::string, 8>;

  explicit ByteAssembly(llvm::IRBuilderBase &B) : B(B) {}

  /// These declare operands, and return the names of their bytes from the
  /// lowest. A value is an i8 or whole pairs. All of read() come last.
  Names change(llvm::Value *V, llvm::StringRef Class = "r");
  std::string writeByte();
  Names read(llvm::Value *V);

  void add(const llvm::Twine &Mnemonic,
           llvm::ArrayRef<std::string> Operands = {});
  /// One step of a shift of \p Bytes. \p First moves the byte that goes first.
  void shiftLeft(llvm::ArrayRef<std::string> Bytes,
                 llvm::StringRef First = "lsl");
  void shiftRight(llvm::ArrayRef<std::string> Bytes, llvm::StringRef First);
  void rotateBit(llvm::ArrayRef<std::string> Bytes, bool Left);
  void rotateBytesLeft(llvm::ArrayRef<std::string> Bytes, unsigned Count);

  /// Returns the new value of the first operand.
  llvm::Value *finish();

private:
  Names declare(llvm::Value *V, llvm::StringRef Constraint);

  llvm::IRBuilderBase &B;
  std::string Text;
  llvm::SmallVector<std::string> Constraints;
  llvm::SmallVector<llvm::Value *> Tied, Inputs;
  llvm::SmallVector<llvm::Type *> Outputs;
  llvm::Type *ResultType = nullptr;
  bool UsesFixedRegs = false;
};

/// Whether \p F is for a core with all 32 registers, and so a zero in r1.
bool hasAllRegisters(const llvm::Function &F,
                     const llvm::TargetMachine &Target);

} // namespace karat

#endif // KARAT_CODEGEN_OPTIMIZE_BYTEASSEMBLY_H
