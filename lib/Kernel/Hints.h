// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a generator tells the prover about its code. Hints are not trusted: a
// wrong one can make a proof fail, and can never make it succeed.

#ifndef KARAT_KERNEL_HINTS_H
#define KARAT_KERNEL_HINTS_H

#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

namespace karat {

/// Stands for the byte that was last bound to it. Name 0 is the constant zero.
using ByteName = uint32_t;

/// A little-endian number.
using NamedNumber = llvm::SmallVector<ByteName, 8>;

/// Gives the names First, First + 1, ... to Count consecutive bytes, as they
/// are at this point of the code.
struct Binding {
  enum class Kind : uint8_t {
    Registers, ///< From Reg up.
    Memory,    ///< From Offset past where the pair Reg pointed on entry.
    Stack,     ///< From Offset past the stack pointer on entry.
  };
  ByteName First = 0;
  unsigned Count = 1;
  Kind Where = Kind::Registers;
  uint8_t Reg = 0;
  int Offset = 0;
};

struct Factor {
  NamedNumber Bytes;
  /// Stands for the number's top bit alone, 0 or 1: the sign behind a mask.
  bool TopBit = false;
};

/// Coefficient * 256^Shift * the product of Factors.
struct Summand {
  int64_t Coefficient = 1;
  unsigned Shift = 0;
  llvm::SmallVector<Factor, 2> Factors;
};

using Sum = std::vector<Summand>;

/// Bytes equals Forms[0], as integers. Further forms are the same value
/// written so that one of its bounds is plain to see.
struct Claim {
  NamedNumber Bytes;
  std::vector<Sum> Forms;
};

/// For a contract with a Shift: the lowest ceil(Shift / 8) bytes of the sum of
/// terms. The code may shift the last of them left or right. For a row of
/// short limbs: the carry out of the next limb.
struct Remainder {
  NamedNumber Bytes;
};

/// For a Montgomery reduction: Quotient is the next bytes of Q, and adding
/// their product with M has turned the bytes Before into Low, which is zero. A
/// constant modulus needs no Before.
struct Cancellation {
  NamedNumber Low, Before, Quotient;
};

/// For a Montgomery reduction: the n + 1 bytes of U - M, or if it is lazy of
/// U - R, whose sign decides the final subtraction. For a residue: the number
/// so far in two's complement, whose sign decides a correction.
struct Subtraction {
  NamedNumber Difference;
  /// If not 0, the n bytes that this pair points to go before those.
  uint8_t Pointer = 0;
  /// Q, unless the cancellations have shown it.
  NamedNumber Quotient;
};

/// For a residue: Quotient times the modulus is taken off the number so far.
/// Any Rest is what that leaves, written so that its bounds are plain to see.
struct Congruence {
  Sum Quotient;
  std::optional<Sum> Rest;
};

/// For a residue: Bytes equals Form. What it has above its lowest Point bytes,
/// times the modulus, is taken off the number so far.
struct Estimate {
  NamedNumber Bytes;
  unsigned Point = 0;
  Sum Form;
};

using HintKind = std::variant<Binding, Claim, Remainder, Cancellation,
                              Subtraction, Congruence, Estimate>;

struct Hint {
  /// It applies each time control reaches the instruction with this index.
  unsigned Position = 0;
  HintKind What;
};

} // namespace karat

#endif // KARAT_KERNEL_HINTS_H
