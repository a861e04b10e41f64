// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What an operation costs if it is left to the compiler's own library, and the
// currency in which that is weighed against a kernel.

#ifndef KARAT_LOWER_STOCKHELPERS_H
#define KARAT_LOWER_STOCKHELPERS_H

#include "Select/Select.h"

namespace llvm {
class Instruction;
class LoopInfo;
class Module;
} // namespace llvm

namespace karat {

/// A helper with all that it calls. The cycles are typical ones.
struct StockHelper {
  unsigned Bits, Bytes, Cycles;
};

/// Whether \p M gets libgcc's and avr-libc's helpers. Rust and Zig bring their
/// own, which are slower and larger.
bool usesLibgcc(const llvm::Module &M);

/// Null if the back end needs no helper for integers of \p Bits bits.
const StockHelper *stockMultiplication(const llvm::Module &M, unsigned Bits);
/// For wider integers than any helper takes, the widest.
const StockHelper &stockDivision(const llvm::Module &M, unsigned Bits);

/// The price of a cycle in code that runs \p Frequency times, where a byte of
/// flash costs tuning::BytePrice.
uint64_t cyclePrice(Goal Aim, unsigned Frequency);
/// How often \p I is guessed to run for each call of its function.
unsigned frequency(const llvm::Instruction &I, const llvm::LoopInfo &Loops);

} // namespace karat

#endif // KARAT_LOWER_STOCKHELPERS_H
