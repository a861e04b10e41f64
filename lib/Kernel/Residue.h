// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The kind of result that a modular operation has.

#ifndef KARAT_KERNEL_RESIDUE_H
#define KARAT_KERNEL_RESIDUE_H

#include "Kernel/Results.h"

namespace karat {

/// The result is congruent to the sum of the terms, and below a bound. The
/// terms are one product, one number, or the sum or difference of two numbers.
struct Residue : Truncated {
  /// A constant.
  Operand Modulus;
  /// The bound is what the result's bytes hold. Otherwise it is the modulus,
  /// and the two numbers of a sum or difference must be below the modulus too.
  bool Lazy = false;

  /// Whether the operands of \p Spec must be below the modulus.
  bool needsReduced(const Contract &Spec) const;
  /// The greatest multiple of the modulus that is not above the bound, in one
  /// more byte than the result has.
  llvm::APInt topMultiple(const Contract &Spec) const;

  static bool consume(llvm::StringRef &S, Contract &Spec);
  void print(llvm::raw_ostream &OS, const Contract &Spec) const;
  llvm::Error validate(const Contract &Spec) const;
  llvm::APInt evaluate(const Contract &Spec, OperandValues Read) const;
  llvm::APInt canonical(const llvm::APInt &Outputs) const {
    return Lazy ? Outputs.urem(Modulus.Value.zext(Outputs.getBitWidth()))
                : Outputs;
  }
  bool operator==(const Residue &Other) const {
    return Modulus == Other.Modulus && Lazy == Other.Lazy;
  }
};

} // namespace karat

#endif
