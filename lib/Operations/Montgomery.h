// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The Montgomery operations of karat.h, and the step that large ones share.

#ifndef KARAT_OPERATIONS_MONTGOMERY_H
#define KARAT_OPERATIONS_MONTGOMERY_H

#include "Operations/Product.h"

namespace karat {

struct MontgomeryOp {
  enum class Input : uint8_t { Product, Square, Number };
  Input Of = Input::Product;
  Reduction::Kind What = Reduction::Kind::Full;
  /// The bytes of the modulus; with none, they are the last argument.
  std::optional<unsigned> Length = std::nullopt;
  Core Target{};
  /// A modulus that is known, and then no argument; nor is its inverse.
  std::optional<llvm::APInt> Modulus = std::nullopt;

  static std::optional<MontgomeryOp> of(const Contract &Spec);
  /// The result of a product or square may overlap its operands.
  Contract contract() const;

  /// The multiplication that comes before the reduction.
  ProductOp product() const {
    return {Of == Input::Square ? ProductOp::Kind::Square
                                : ProductOp::Kind::Product,
            Length, Target};
  }
  /// What comes after it.
  MontgomeryOp reduction() const {
    return {Input::Number, What, Length, Target, Modulus};
  }
  unsigned nominalLength() const { return product().nominalLength(); }

  uint8_t modulusArg() const {
    return pointerArgument(Of == Input::Product ? 3 : 2);
  }
  uint8_t inverseArg() const { return ArgumentRegisters(modulusArg()).take(4); }
  uint8_t lengthArg() const { return inverseArg() - 2; }
};

} // namespace karat

#endif // KARAT_OPERATIONS_MONTGOMERY_H
