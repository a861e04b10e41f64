// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The table of Operations.def, and the way back from a contract to an
// operation.

#ifndef KARAT_OPERATIONS_OPERATIONS_H
#define KARAT_OPERATIONS_OPERATIONS_H

#include "Operations/Linear.h"
#include "Operations/Montgomery.h"

namespace karat {

/// Any contract that is none of the operations.
struct OtherOp {
  std::optional<unsigned> Length;
  Contract contract() const { llvm_unreachable("it has no row in the table"); }
};

/// Each family has a Length, a contract(), and a static of() that inverts it.
using AnyOp = std::variant<OtherOp
#define KARAT_FAMILY(Type) , Type
#include "Operations/Operations.def"
                           >;

AnyOp classify(const Contract &Spec);

struct Operation {
  llvm::StringLiteral Name;
  /// Its type in C, leaving out a run-time length, which comes last.
  llvm::StringLiteral Returns, Parameters;
  llvm::StringLiteral Description;
  AnyOp Op;

  /// For operands of \p Length bytes, or with none of any length.
  Contract contract(std::optional<unsigned> Length) const;
};

llvm::ArrayRef<Operation> operations();

} // namespace karat

#endif // KARAT_OPERATIONS_OPERATIONS_H
