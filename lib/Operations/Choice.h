// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The operations of karat.h that compare numbers, or pick one from a table.

#ifndef KARAT_OPERATIONS_CHOICE_H
#define KARAT_OPERATIONS_CHOICE_H

#include "Kernel/Contract.h"
#include "Operations/Constants.h"

namespace karat {

struct ChoiceOp {
  enum class Kind : uint8_t { IsZero, Less, Lookup };

  Kind What = Kind::IsZero;
  std::optional<unsigned> Length = std::nullopt;
  Core Target{};
  /// The entries of the table.
  unsigned Count = 1;

  static std::optional<ChoiceOp> of(const Contract &Spec);
  Contract contract() const;
};

llvm::Error complete(ChoiceOp &Op, const Constants &Given);

} // namespace karat

#endif
