// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a kernel computes and where its operands live, with no algorithm in it.

#ifndef KARAT_KERNEL_CONTRACT_H
#define KARAT_KERNEL_CONTRACT_H

#include "AVR/Core.h"
#include "Kernel/Choices.h"
#include "Kernel/Reduction.h"
#include "Kernel/Residue.h"
#include "Kernel/ShortRow.h"

#include <variant>

namespace karat {

enum class Timing : uint8_t {
  /// One instruction sequence for all operands.
  BranchFree,
  /// One cycle count for all operands.
  Balanced,
};

using ResultKind = std::variant<Truncated
#define KARAT_RESULT(Type) , Type
#include "Kernel/Results.def"
                                >;

/// A sum of Terms, and what becomes of it.
struct Contract {
  llvm::SmallVector<Term, 2> Terms;
  /// Unsigned and a whole number of bytes.
  Operand Result;
  unsigned Shift = 0;
  ResultKind Meaning;
  /// A memory result may overlap the operands in any way, so all reads come
  /// before the first write. Otherwise it overlaps no other pointer's object.
  bool MayOverlap = false;
  /// A memory result may have exactly the address of an operand, so no byte is
  /// read once the byte at its offset has been written in another object.
  bool InPlace = false;
  /// The registers that the kernel may destroy, besides the result. With r1
  /// among them, r1 is arbitrary on entry and on return; otherwise it is zero.
  RegMask Scratch = CallClobbered;
  Timing Time = Timing::BranchFree;
  Core Target;
  /// The pair that holds the run-time length n on entry, if there is one.
  std::optional<uint8_t> LengthReg;
  /// Makes this the contract of a block inside a loop, not of a function. This
  /// register is zero, nothing is saved, and there is no `ret`. A pointer in X
  /// ends up past its operand; those in Y and Z stay as they are.
  std::optional<uint8_t> BlockZero;

  /// The Meaning if it is a \p Kind, or else null.
  template <class Kind> const Kind *as() const {
    return std::get_if<Kind>(&Meaning);
  }
  /// Every operand that is no constant, some perhaps twice.
  llvm::SmallVector<const Operand *> inputs() const;
  /// Whether any operand has its highest limb first.
  bool hasReversed() const;

  /// `void f(void *r, const void *a, const void *b)`, unsigned, sizes in bytes.
  static Contract product(unsigned ResultBytes, unsigned ABytes,
                          unsigned BBytes);
  /// `void f(void *r, const void *a)`.
  static Contract square(unsigned ResultBytes, unsigned ABytes);

  /// Result, and then any other operand that is written.
  llvm::SmallVector<Operand, 2> outputs() const;

  /// This contract with the scaled operands at their sizes for the length \p N,
  /// and without LengthReg. For N = 0 they have no bits, which validate()
  /// refuses.
  Contract atLength(unsigned N) const;

  /// The arithmetic and the places in one line, as parse() reads them:
  ///
  ///     [r24]:u512 = [r22]:u256 * [r20]:u256
  ///     r22:u32 = r22:s32 * r18:s32 + 0x8000 >> 16
  ///     [r24]:u128 = [r22+8]:u64 * [r22+8]:u64, overlap, scratch 0xfffffffd
  ///     [r24]:u16n = [r22]:u8n * [r20]:u8n, length r18
  ///     [r24]:u64 = [r22]:u64 - [r20]:u64, borrow r24:u8, in place
  ///     [r24]:u64 <-> [r22]:u64 if r20:u1
  ///
  /// Time and Target are not part of it.
  std::string str() const;
  static llvm::Expected<Contract> parse(llvm::StringRef Text);

  /// Whether str() is the same for both.
  bool statesSameAs(const Contract &Other) const;

  /// Refuses what no kernel could meet, such as operands that share a register.
  llvm::Error validate() const;

  /// Refuses a result that is in registers, shifted or overlapping.
  llvm::Error requirePlainMemory(llvm::StringRef Feature) const;

  /// The outputs, one above the other.
  llvm::APInt evaluate(OperandValues Read) const;
  /// \p Outputs as evaluate() gives them, where several values are right.
  llvm::APInt canonical(const llvm::APInt &Outputs) const;
  /// The sum of the terms, modulo 2^Width.
  llvm::APInt sum(unsigned Width, OperandValues Read) const;
};

/// The greatest run-time length that can be proved.
constexpr unsigned MaxLength = 1024;

} // namespace karat

#endif // KARAT_KERNEL_CONTRACT_H
