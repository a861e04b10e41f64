// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An IR value, explained as a window of bits in a sum of products.

#ifndef KARAT_MATCHSCALAR_FORMULA_H
#define KARAT_MATCHSCALAR_FORMULA_H

#include "llvm/ADT/APInt.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/ValueHandle.h"

#include <optional>

namespace karat {

constexpr unsigned bytesFor(unsigned Bits) { return (Bits + 7) / 8; }

/// The number in the low Bits bits of a value.
struct IRNumber {
  /// Follows the value when that is itself a formula's root and is replaced.
  llvm::WeakTrackingVH V;
  unsigned Bits = 0;
  /// A constant is never signed: its product carries the sign.
  bool Signed = false;

  unsigned bytes() const { return bytesFor(Bits); }
  const llvm::APInt *constant() const;
  /// The value to read its low \p Bytes bytes from, behind casts and masks that
  /// keep them.
  llvm::Value *source(unsigned Bytes) const;
  llvm::Value *source() const { return source(bytes()); }
  bool sameAs(const IRNumber &Other) const;
};

/// With no B, an addend. Only B of a product is ever a constant.
struct Product {
  IRNumber A;
  std::optional<IRNumber> B;
  bool Negative = false;
};

enum class Extension : uint8_t { Unused, Zero, Sign };

/// The low Bits bits of Root are those of floor(sum of terms / 2^Shift).
struct Formula {
  llvm::Instruction *Root = nullptr;
  /// The first multiplication, for the location of remarks.
  llvm::Instruction *Multiply = nullptr;
  /// In program order. There is at least one.
  llvm::SmallVector<Product, 1> Products;
  /// At most one is a constant.
  llvm::SmallVector<Product, 1> Addends;
  unsigned Shift = 0;
  unsigned Bits = 0;
  /// What Root has above them.
  Extension Above = Extension::Unused;

  /// The bits that need computing: Bits, unless the quotient always Fits fewer,
  /// as an unsigned number or, if MayBeNegative, a signed one.
  unsigned ResultBits = 0;
  bool Fits = false;
  bool MayBeNegative = false;

  /// It is a rotation beside a product: a shift of x * (2^Bits + 1).
  bool Rotates = false;

  /// Operands and result are small enough to be passed in registers.
  bool isScalar() const;
  /// Such as "u16 = s16 * s16 + 0x4000 >> 15".
  std::string str() const;
};

} // namespace karat

#endif // KARAT_MATCHSCALAR_FORMULA_H
