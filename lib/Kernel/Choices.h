// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The kinds of result that let a program decide without a branch.

#ifndef KARAT_KERNEL_CHOICES_H
#define KARAT_KERNEL_CHOICES_H

#include "Kernel/Results.h"

namespace karat {

/// The result is 1 if the sum of the terms is negative, and otherwise 0. The
/// terms are A - B, where B is as long as A or is the constant 1.
struct Comparison : Truncated {
  static bool consume(llvm::StringRef &S, Contract &Spec);
  void print(llvm::raw_ostream &OS, const Contract &Spec) const;
  llvm::Error validate(const Contract &Spec) const;
  llvm::APInt evaluate(const Contract &Spec, OperandValues Read) const;
};

/// The terms are the entries of a table. The result is the one that an index
/// names, or zero if there is none.
struct TableEntry : Truncated {
  static constexpr unsigned MaxEntries = 64;

  /// In a register, with just enough bits for the last entry.
  Operand Position;

  /// For a table that starts with \p First, and an index in \p Reg.
  static Contract contract(const Operand &Result, Operand First,
                           unsigned Entries, uint8_t Reg);

  static bool consume(llvm::StringRef &S, Contract &Spec);
  void print(llvm::raw_ostream &OS, const Contract &Spec) const;
  llvm::Error validate(const Contract &Spec) const;
  llvm::APInt evaluate(const Contract &Spec, OperandValues Read) const;
  llvm::SmallVector<const Operand *, 2> inputs() const { return {&Position}; }
  bool operator==(const TableEntry &Other) const {
    return Position == Other.Position;
  }
};

} // namespace karat

#endif
