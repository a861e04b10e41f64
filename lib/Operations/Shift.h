// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Shifts of long numbers by a constant number of bits, perhaps in place.

#ifndef KARAT_OPERATIONS_SHIFT_H
#define KARAT_OPERATIONS_SHIFT_H

#include "Kernel/Contract.h"
#include "Operations/Constants.h"

namespace karat {

struct ShiftOp {
  enum class Kind : uint8_t { Left, Right };

  Kind What = Kind::Left;
  /// With none, the length is the last argument, and Count is from 1 to 7.
  std::optional<unsigned> Length = std::nullopt;
  unsigned Count = 1;
  Core Target{};

  /// Only for a run-time length: any other shift is a plain sum of terms.
  static std::optional<ShiftOp> of(const Contract &Spec);
  Contract contract() const;
};

llvm::Error complete(ShiftOp &Op, const Constants &Given);

} // namespace karat

#endif // KARAT_OPERATIONS_SHIFT_H
