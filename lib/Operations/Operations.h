// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The table of Operations.def, and the way back from a contract to an
// operation.

#ifndef KARAT_OPERATIONS_OPERATIONS_H
#define KARAT_OPERATIONS_OPERATIONS_H

#include "Operations/Choice.h"
#include "Operations/Linear.h"
#include "Operations/Modular.h"
#include "Operations/Montgomery.h"
#include "Operations/PlainSums.h"
#include "Operations/Shift.h"
#include "Operations/ShortMultiple.h"

namespace karat {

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

  /// For operands of \p Length bytes, or with none of any length. It is an
  /// error if the operation needs a constant that is not \p Given.
  llvm::Expected<AnyOp> with(std::optional<unsigned> Length,
                             const Constants &Given) const;
};

llvm::ArrayRef<Operation> operations();

} // namespace karat

#endif // KARAT_OPERATIONS_OPERATIONS_H
