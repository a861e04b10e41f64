// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The kind of result that a Montgomery operation has.

#ifndef KARAT_KERNEL_REDUCTION_H
#define KARAT_KERNEL_REDUCTION_H

#include "Kernel/Results.h"

namespace karat {

/// Montgomery reduction of the one term T by an odd M of n bytes. With R =
/// 256^n there is one Q below R for which U = (T + Q M) / R is whole.
struct Reduction : Truncated {
  enum class Kind : uint8_t {
    /// The result is U mod M. T must be below M R.
    Full,
    /// The result is U, less M if U is at least R.
    Lazy,
    /// T has n bytes, and the result is Q followed by U.
    Quotient,
  };
  Kind What = Kind::Full;
  /// The result never overlaps it, whatever Contract::MayOverlap says.
  Operand Modulus;
  /// -1/M mod 2^32, of which n bytes count at most; none for a constant M.
  std::optional<Operand> Inverse;

  static bool consume(llvm::StringRef &S, Contract &Spec);
  void print(llvm::raw_ostream &OS, const Contract &Spec) const;
  llvm::Error validate(const Contract &Spec) const;
  llvm::APInt evaluate(const Contract &Spec, OperandValues Read) const;
  llvm::SmallVector<const Operand *, 2> inputs() const {
    return {&Modulus, Inverse ? &*Inverse : nullptr};
  }
  bool operator==(const Reduction &Other) const {
    return What == Other.What && Modulus == Other.Modulus &&
           Inverse == Other.Inverse;
  }
};

/// The n of the reduction in \p Spec, or 0 if it has none.
unsigned modulusBytes(const Contract &Spec);

/// -1 / \p Modulus mod 2^Bits, for an odd modulus.
llvm::APInt negatedInverse(const llvm::APInt &Modulus, unsigned Bits);

} // namespace karat

#endif // KARAT_KERNEL_REDUCTION_H
