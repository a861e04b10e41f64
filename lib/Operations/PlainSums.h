// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The operations of karat.h that are a plain sum of terms, and so need no
// kernels of their own.

#ifndef KARAT_OPERATIONS_PLAINSUMS_H
#define KARAT_OPERATIONS_PLAINSUMS_H

#include "Kernel/Contract.h"
#include "Operations/Constants.h"

namespace karat {

/// Any contract that belongs to no family of Operations.def.
struct OtherOp {
  using Maker = llvm::Expected<Contract>(unsigned Length, unsigned Count);

  /// For a row of the table, what makes its contract.
  Maker *Make = nullptr;
  std::optional<unsigned> Length = std::nullopt;
  Contract Made = Contract();

  Contract contract() const { return Made; }
};

llvm::Error complete(OtherOp &Op, const Constants &Given);

/// The whole product of \p Count bytes and \p Length bytes.
OtherOp::Maker mixedProduct;

} // namespace karat

#endif
