// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The operations that have a name on the command line.

#ifndef KARAT_KARAT_SIZEDOPERATION_H
#define KARAT_KARAT_SIZEDOPERATION_H

#include "Kernel/Contract.h"

#include "llvm/ADT/ArrayRef.h"

namespace karat {

struct Operation {
  llvm::StringLiteral Name;
  /// Its type in C, leaving out a run-time length, which comes last.
  llvm::StringLiteral Returns, Parameters;
  llvm::StringLiteral Description;
  /// For operands of so many bytes, or of any length.
  Contract (*Make)(std::optional<unsigned>);
};

/// The default comes first.
llvm::ArrayRef<Operation> operations();

struct SizedOperation {
  const Operation *Op;
  /// The bytes of each operand; with none, they are an argument.
  std::optional<unsigned> Length;

  static llvm::Expected<SizedOperation> ofWidth(const Operation &Op,
                                                unsigned Bits);
  /// Reads what str() gives, such as "mul256" or "sqr_n".
  static llvm::Expected<SizedOperation> parse(llvm::StringRef Text);
  std::string str() const;
  Contract contract() const { return Op->Make(Length); }
};

} // namespace karat

#endif // KARAT_KARAT_SIZEDOPERATION_H
