// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An operation with its width, as the command line names it.

#ifndef KARAT_KARAT_SIZEDOPERATION_H
#define KARAT_KARAT_SIZEDOPERATION_H

#include "Operations/Operations.h"

#include "llvm/ADT/ArrayRef.h"

namespace karat {

struct SizedOperation {
  const Operation *Op;
  /// The bytes of each operand; with none, they are an argument.
  std::optional<unsigned> Length;

  static llvm::Expected<SizedOperation> ofWidth(const Operation &Op,
                                                unsigned Bits);
  /// Reads what str() gives, such as "mul256" or "sqr_n".
  static llvm::Expected<SizedOperation> parse(llvm::StringRef Text);
  std::string str() const;
  llvm::Expected<Contract> contract(const Constants &Given) const;
};

} // namespace karat

#endif // KARAT_KARAT_SIZEDOPERATION_H
