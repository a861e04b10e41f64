// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The operations of karat.h that work modulo a constant.

#ifndef KARAT_OPERATIONS_MODULAR_H
#define KARAT_OPERATIONS_MODULAR_H

#include "Operations/Constants.h"
#include "Operations/Product.h"

namespace karat {

struct ModularOp {
  /// A Number has twice the length, and is what a product is reduced from.
  enum class Input : uint8_t { Product, Square, Sum, Difference, Number };

  Input Of = Input::Product;
  bool Lazy = false;
  std::optional<unsigned> Length = std::nullopt;
  Core Target{};
  llvm::APInt Modulus{};

  static std::optional<ModularOp> of(const Contract &Spec);
  /// The result may be an operand, unless that is a Number.
  Contract contract() const;

  bool multiplies() const {
    return Of == Input::Product || Of == Input::Square;
  }
  /// The multiplication that comes before the reduction.
  ProductOp product() const {
    return {Of == Input::Square ? ProductOp::Kind::Square
                                : ProductOp::Kind::Product,
            Length, Target};
  }
  /// What comes after it.
  ModularOp reduction() const {
    return {Input::Number, Lazy, Length, Target, Modulus};
  }
};

llvm::Error complete(ModularOp &Op, const Constants &Given);

} // namespace karat

#endif
