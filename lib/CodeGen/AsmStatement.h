// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An `asm` statement taken apart, for the passes that rewrite its operands.

#ifndef KARAT_CODEGEN_ASMSTATEMENT_H
#define KARAT_CODEGEN_ASMSTATEMENT_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

namespace karat {

/// An entry of the constraint list. `$n` in the text means the nth.
struct AsmOperand {
  llvm::InlineAsm::ConstraintPrefix Kind = llvm::InlineAsm::isInput;
  /// The constraint with no prefix: "r", "imr" or "{r24}", say.
  std::string Code;
  bool EarlyClobber = false;
  /// The output whose register this input shares. Then Code is not used.
  std::optional<unsigned> TiedTo;
  /// Null for a clobber or a label.
  llvm::Type *ValueType = nullptr;
  /// The value of an input, or the address of an operand in memory.
  llvm::Value *Argument = nullptr;
  llvm::AttributeSet Attributes;
  bool InMemory = false;

  /// The statement's result holds its value.
  bool isResult() const {
    return Kind == llvm::InlineAsm::isOutput && !InMemory;
  }
};

class AsmStatement {
public:
  /// The statements of \p M.
  static llvm::SmallVector<llvm::CallBase *> findAll(llvm::Module &M);
  explicit AsmStatement(llvm::CallBase &Call);

  llvm::CallBase &call() const { return *Call; }
  /// The constraint that decides where \p Operand goes.
  llvm::StringRef codeOf(const AsmOperand &Operand) const {
    return Operand.TiedTo ? Operands[*Operand.TiedTo].Code : Operand.Code;
  }

  /// Replaces each `$n` and `${n:modifier}` in the text.
  void rewriteReferences(
      llvm::function_ref<std::string(unsigned, llvm::StringRef)> Replacement);
  static std::string reference(unsigned Index, llvm::StringRef Modifier = "");

  /// Makes the old statement's outputs from the new one's.
  using OutputMaker = llvm::function_ref<llvm::SmallVector<llvm::Value *>(
      llvm::IRBuilderBase &, llvm::ArrayRef<llvm::Value *>)>;
  /// Puts Text and Operands in place of the statement. \p OldOutputs is needed
  /// if the outputs differ.
  void commit(OutputMaker OldOutputs = nullptr);

  std::string Text;
  llvm::SmallVector<AsmOperand> Operands;

private:
  std::string constraints() const;

  llvm::CallBase *Call;
};

} // namespace karat

#endif // KARAT_CODEGEN_ASMSTATEMENT_H
