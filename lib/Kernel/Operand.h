// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The numbers that a contract speaks of.

#ifndef KARAT_KERNEL_OPERAND_H
#define KARAT_KERNEL_OPERAND_H

#include "AVR/Registers.h"

#include "llvm/ADT/APInt.h"
#include "llvm/Support/Error.h"

#include <optional>

namespace karat {

/// The widest operand that a contract may have.
constexpr unsigned MaxOperandBits = 4096;

/// An integer and its place. Its lowest byte comes first, unless it says
/// otherwise.
struct Operand {
  enum class Kind : uint8_t { Memory, Registers, Constant };

  Kind Where = Kind::Memory;
  /// Its lowest register, or the pair that points to it on entry. Memory
  /// operands with the same pair lie in the same object.
  uint8_t Reg = 0;
  /// Two's complement. A signed operand is a whole number of bytes.
  bool Signed = false;
  /// The bits of the top byte beyond these are zero on entry.
  unsigned Bits = 0;
  /// Bytes from the pointer to a memory operand.
  unsigned Offset = 0;
  /// A constant, which is never negative: its term carries the sign.
  llvm::APInt Value;
  /// A memory operand that has Bits for each unit of the run-time length.
  bool Scaled = false;
  /// If its highest limb comes first in memory, the bytes of a limb.
  unsigned ReversedLimb = 0;

  static Operand memory(uint8_t Pointer, unsigned Bits, bool Signed = false,
                        unsigned Offset = 0);
  static Operand registers(uint8_t First, unsigned Bits, bool Signed = false);
  static Operand constant(const llvm::APInt &Value);

  unsigned bytes() const { return (Bits + 7) / 8; }
  /// How far from its start \p Byte lies; also which byte lies that far.
  unsigned position(unsigned Byte) const {
    return ReversedLimb
               ? bytes() - ReversedLimb - Byte + 2 * (Byte % ReversedLimb)
               : Byte;
  }
  /// The registers that hold it or point to it.
  RegMask regs() const;
  bool operator==(const Operand &Other) const;
  /// \p HasLength says that its contract has a run-time length.
  llvm::Error validate(unsigned MaxBits, bool HasLength) const;
};

/// Writes it as in "[r22+8]:u64".
llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Operand &O);
/// Reads that from the front of \p S.
bool consumeOperand(llvm::StringRef &S, Operand &O);

/// A product, or with no B an addend. A square has equal operands.
struct Term {
  Operand A;
  std::optional<Operand> B;
  bool Negative = false;

  bool operator==(const Term &Other) const {
    return A == Other.A && B == Other.B && Negative == Other.Negative;
  }
};

} // namespace karat

#endif // KARAT_KERNEL_OPERAND_H
