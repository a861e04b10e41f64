// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The result of a row whose limbs have bits to spare.

#ifndef KARAT_KERNEL_SHORTROW_H
#define KARAT_KERNEL_SHORTROW_H

#include "Kernel/Results.h"

namespace karat {

/// The terms are R + B * K + C, where R is the result, R and B are in limbs of
/// two bytes, and K and C have two bytes. From the lowest limb up,
///
///     t = R[i] + B[i] * K + C;  R[i] = t mod 2^Bits;  C = (t >> Bits) mod 2^16
///
/// That holds whether or not the limbs were short before.
struct ShortRow : Truncated {
  static constexpr unsigned LimbBytes = 2;
  /// From 9 to 15.
  unsigned Bits = 0;
  /// The registers for the last C.
  Operand High;

  static bool consume(llvm::StringRef &S, Contract &Spec);
  void print(llvm::raw_ostream &OS, const Contract &Spec) const;
  llvm::Error validate(const Contract &Spec) const;
  llvm::APInt evaluate(const Contract &Spec, OperandValues Read) const;
  std::optional<Operand> output(const Contract &) const { return High; }
  bool operator==(const ShortRow &Other) const {
    return Bits == Other.Bits && High == Other.High;
  }
};

} // namespace karat

#endif // KARAT_KERNEL_SHORTROW_H
