// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The product, the square and the low half of karat.h, on operands of one
// length.

#ifndef KARAT_OPERATIONS_PRODUCT_H
#define KARAT_OPERATIONS_PRODUCT_H

#include "AVR/CallingConv.h"
#include "Kernel/Contract.h"

namespace karat {

struct ProductOp {
  enum class Kind : uint8_t { Product, Square, LowHalf };
  Kind What = Kind::Product;
  /// The bytes of each operand; with none, they are the last argument.
  std::optional<unsigned> Length = std::nullopt;
  Core Target{};

  /// The operation that \p Spec states, leaving aside overlap and timing.
  static std::optional<ProductOp> of(const Contract &Spec);
  Contract contract() const;

  ProductOp withLength(std::optional<unsigned> N) const {
    return {What, N, Target};
  }
  bool isSquare() const { return What == Kind::Square; }
  bool isLowHalf() const { return What == Kind::LowHalf; }
  /// The length that estimates of cycles are for.
  unsigned nominalLength() const { return Length.value_or(32); }

  /// The pairs that hold the arguments on entry.
  static constexpr uint8_t ResultArg = pointerArgument(0),
                           FirstArg = pointerArgument(1);
  uint8_t secondArg() const {
    return isSquare() ? FirstArg : pointerArgument(2);
  }
  uint8_t lengthArg() const { return secondArg() - 2; }
};

} // namespace karat

#endif // KARAT_OPERATIONS_PRODUCT_H
