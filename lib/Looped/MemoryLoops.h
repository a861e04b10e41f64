// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Loops that copy, add and subtract in memory, between the calls of a kernel.
// They write at Z, leave each pointer past its bytes, and need r1 to be zero.

#ifndef KARAT_LOOPED_MEMORYLOOPS_H
#define KARAT_LOOPED_MEMORYLOOPS_H

#include "Kernel/Invariant.h"
#include "Looped/Assembler.h"

namespace karat {

/// The pair in which such a loop finds a run-time length, which is at least
/// one.
constexpr unsigned LoopLength = 10;

/// The bytes at Z become those at First, with Op those at Second. The carry
/// flag goes in and comes out.
struct MemoryLoop {
  Opcode Op = Opcode::Nop;
  unsigned First = RegZ;
  /// A pointer, or a register that is added to the first byte alone.
  unsigned Second = RegY;
  /// A register to `and` the second bytes with.
  std::optional<unsigned> Mask = std::nullopt;
  /// For a run-time length, what holds of all but the loop's own counter.
  Invariant Holds{};
};

/// Destroys r0, r18 and r24, and r25 for a run-time length.
void emitMemoryLoop(Assembler &A, std::optional<unsigned> Bytes,
                    unsigned Stride, MemoryLoop How);

/// Copies from X to Z.
inline void copyBytes(Assembler &A, std::optional<unsigned> Bytes,
                      unsigned Stride) {
  emitMemoryLoop(A, Bytes, Stride, {Opcode::Nop, RegX});
}

void storeZeros(Assembler &A, unsigned Bytes);

/// One of two chains of carries, with the register that keeps its carry as a
/// mask.
struct Chain {
  Opcode Op;
  unsigned Carry;
};

/// Works the bytes at X and then those at Y into those at Z. It destroys r0 and
/// r17 to r25.
void emitTwoChainLoop(Assembler &A, unsigned Bytes, Chain WithX, Chain WithY);

} // namespace karat

#endif // KARAT_LOOPED_MEMORYLOOPS_H
