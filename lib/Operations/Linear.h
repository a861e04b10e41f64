// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The operations that pass once over their operands: sums, differences, a short
// multiple added to a number, and a conditional swap. Each may work in place,
// and returns what does not fit its result.

#ifndef KARAT_OPERATIONS_LINEAR_H
#define KARAT_OPERATIONS_LINEAR_H

#include "Kernel/Contract.h"

namespace karat {

struct LinearOp {
  enum class Kind : uint8_t {
    Add,          ///< r = a + b + word
    Subtract,     ///< r = a - b - word
    AddWord,      ///< r = a + word
    SubtractWord, ///< r = a - word
    MulAdd,       ///< r = a + b * factor + word
    MulSubtract,  ///< r = a - b * factor - word
    Multiply,     ///< r = a * factor + word
    Swap,         ///< r and a, if the word is 1
    Move,         ///< r = a, if the word is 1
  };
  Kind What = Kind::Add;
  /// The bytes of each operand; with none, they are the last argument.
  std::optional<unsigned> Length;
  /// Up to four whole bytes, or 0 for no word. Add and Subtract take at most
  /// one byte, or a single bit; Swap and Move take a bit.
  unsigned WordBits = 0;
  /// From 1 to 4, for a factor that is an argument.
  unsigned FactorBytes = 0;
  /// Without FactorBytes, the factor itself.
  uint32_t ConstantFactor = 0;
  Core Target{};

  /// The operation that \p Spec states, leaving aside timing.
  static std::optional<LinearOp> of(const Contract &Spec);
  /// That of a C function of the pointers, the factor, the word and the length,
  /// as far as they exist. Each number has the least C type that holds it.
  Contract contract() const;

  bool isConditional() const {
    return What == Kind::Swap || What == Kind::Move;
  }
  bool subtracts() const {
    return What == Kind::Subtract || What == Kind::SubtractWord ||
           What == Kind::MulSubtract;
  }
  bool multiplies() const {
    return What == Kind::MulAdd || What == Kind::MulSubtract ||
           What == Kind::Multiply;
  }
  unsigned pointers() const {
    return What == Kind::Add || What == Kind::Subtract ||
                   What == Kind::MulAdd || What == Kind::MulSubtract
               ? 3
               : 2;
  }
};

} // namespace karat

#endif // KARAT_OPERATIONS_LINEAR_H
