// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The kinds of result: what a kernel makes of the sum of its contract's terms.
// Each kind reads, prints, validates and evaluates itself.

#ifndef KARAT_KERNEL_RESULTS_H
#define KARAT_KERNEL_RESULTS_H

#include "Kernel/Operand.h"

namespace karat {

struct Contract;
/// Gives the bytes of an operand that is not a constant.
using OperandValues = llvm::function_ref<llvm::APInt(const Operand &)>;

/// Result = floor(sum / 2^Shift) mod 2^Result.Bits. The other kinds derive from
/// this one, and hide the members in which they differ.
struct Truncated {
  /// Writes the text that follows the result's place.
  void print(llvm::raw_ostream &OS, const Contract &Spec) const;
  llvm::Error validate(const Contract &) const {
    return llvm::Error::success();
  }
  /// The contract's outputs, one above the other.
  llvm::APInt evaluate(const Contract &Spec, OperandValues Read) const;
  /// The value of evaluate() that \p Outputs are as good as.
  llvm::APInt canonical(const llvm::APInt &Outputs) const { return Outputs; }
  /// What it reads besides the terms, and what it writes besides the result.
  llvm::SmallVector<const Operand *, 2> inputs() const { return {}; }
  std::optional<Operand> output(const Contract &) const { return {}; }
  bool operator==(const Truncated &) const { return true; }
};

/// The bytes of the sum above a result in memory are returned too.
struct WithCarry : Truncated {
  /// The registers for those bytes.
  Operand High;
  /// They hold the negative of that: what a subtraction still owes.
  bool Borrows = false;

  /// If \p S starts with the words for this kind, reads them into \p Spec.
  /// Returns false if they are malformed.
  static bool consume(llvm::StringRef &S, Contract &Spec);
  void print(llvm::raw_ostream &OS, const Contract &Spec) const;
  llvm::Error validate(const Contract &Spec) const;
  llvm::APInt evaluate(const Contract &Spec, OperandValues Read) const;
  std::optional<Operand> output(const Contract &) const { return High; }
  bool operator==(const WithCarry &Other) const {
    return High == Other.High && Borrows == Other.Borrows;
  }
};

/// The result and another object change places if a bit is 1.
struct Swap : Truncated {
  /// The other object stays as it is.
  bool OneWay = false;

  /// Its terms are A + B * Bit - A * Bit.
  static Contract contract(const Operand &A, const Operand &B,
                           const Operand &Bit, bool OneWay = false);
  static const Operand &other(const Contract &Spec);
  static const Operand &bit(const Contract &Spec);

  static bool consume(llvm::StringRef &S, Contract &Spec);
  void print(llvm::raw_ostream &OS, const Contract &Spec) const;
  llvm::Error validate(const Contract &Spec) const;
  llvm::APInt evaluate(const Contract &Spec, OperandValues Read) const;
  std::optional<Operand> output(const Contract &Spec) const {
    return OneWay ? std::nullopt : std::optional(other(Spec));
  }
  bool operator==(const Swap &Other) const { return OneWay == Other.OneWay; }
};

} // namespace karat

#endif // KARAT_KERNEL_RESULTS_H
