// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Straight-line arithmetic on byte values, before registers exist. Strategies
// write it and the allocator reads it. Each value is defined once; the carry
// flag passes from one operation to the next as on the machine.

#ifndef KARAT_REGALLOC_PROGRAM_H
#define KARAT_REGALLOC_PROGRAM_H

#include "Kernel/Kernel.h"

#include "llvm/ADT/ArrayRef.h"

namespace karat {

using ValueId = uint32_t;
constexpr ValueId Zero = 0, NoValue = ~0U;

/// Little-endian bytes; those beyond the end are zero.
using Number = llvm::SmallVector<ValueId, 16>;
using NumberRef = llvm::ArrayRef<ValueId>;

struct ByteValue {
  enum class Kind : uint8_t { Computed, Constant, Memory, Register };
  Kind Origin = Kind::Computed;
  /// An upper bound that the prover finds too; a constant's value.
  uint8_t Max = 255;
  /// The register that holds an input on entry, or points to it.
  uint8_t Reg = 0;
  unsigned Offset = 0;
};

struct ByteOp {
  enum class Kind : uint8_t {
    /// Code on A and B. Def takes A's register; a product has Def and Def2.
    Machine,
    /// Def and Def2 are copies of A and B, best made by one `movw`.
    MovePair,
    /// Brings A into a register.
    Touch,
    /// A is byte Imm of a result in memory.
    Store,
    /// What lies between these exists twice. The second arm runs if bit 0 of
    /// A, or with no A the T flag, differs from Imm, and subtracts where Flips
    /// is set.
    BeginArms,
    EndArms,
    /// Phase Imm starts here. This kind and the next are markers, which the
    /// allocator never sees.
    Heading,
    /// Hint Imm holds here.
    Hint,
  };
  Kind What = Kind::Machine;
  Opcode Code = Opcode::Nop;
  bool Flips = false;
  uint16_t Policy = 0;
  ValueId Def = NoValue, Def2 = NoValue, A = NoValue, B = NoValue;
  int Imm = 0;
};

/// The allocator's settings for a stretch of the program; see Knobs.def.
struct Policy {
  uint8_t EvictDirty = 3, EvictZero = 5, EvictInputPointer = 4,
          EvictFramePointer = 5, EvictResultPointer = 1;
  uint8_t Stash = 1, InputPointer = 1, Ties = 0, KeepPointer = 0, Reserve = 0;
};

struct Program {
  /// Values[Zero] is the constant zero.
  std::vector<ByteValue> Values{{ByteValue::Kind::Constant, 0}};
  std::vector<ByteOp> Ops;
  std::vector<Policy> Policies{Policy()};
  /// The contract's result.
  Number Result;

  /// For the kernel's hints and phases, with value ids as names.
  std::vector<HintKind> Hints;
  Number Remainder;
  std::vector<std::string> Headings;
};

} // namespace karat

#endif // KARAT_REGALLOC_PROGRAM_H
