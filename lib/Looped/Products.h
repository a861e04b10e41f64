// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Products that loop or call, and so trade cycles for flash. All follow the C
// ABI, take one path for all operands of a length, and so meet either timing
// rule.

#ifndef KARAT_LOOPED_PRODUCTS_H
#define KARAT_LOOPED_PRODUCTS_H

#include "Looped/Assembler.h"
#include "Operations/Product.h"

namespace karat {

/// The word loops count words of four bytes in one register.
constexpr unsigned WordBytes = 4, MinWordLoopBytes = 8, MaxWordLoopBytes = 1020;

enum class WordLoop : uint8_t {
  /// Operand scanning, eight bytes of one operand at a time: the fastest.
  Rows,
  /// Reverse product scanning, and separated block scanning for squares.
  Columns,
};

/// Whether wordLoop() can do \p P. A run-time length may be anything.
bool suitsWordLoop(const ProductOp &P, WordLoop Style);
Kernel wordLoop(const ProductOp &P, WordLoop Style, BlockSource Blocks);

/// Product scanning by bytes, for any length: the smallest.
Kernel byteLoop(const ProductOp &P);

/// \p P by \p Inner, which is the same operation on a few bytes fewer, and then
/// by rows of byte products.
Kernel extendByRows(const ProductOp &P, const KernelRef &Inner);

/// A product or square by three calls of \p Half, which does the same on half
/// the length or, up to two thirds, on more. The loops between the calls do
/// \p Stride bytes a round.
Kernel karatsubaOverCalls(const ProductOp &P, const KernelRef &Half,
                          unsigned Stride);

/// A low half from a \p Product of at least half the length, and two \p LowHalf
/// of the rest.
Kernel lowHalfOverCalls(const ProductOp &P, const KernelRef &Product,
                        const KernelRef &LowHalf, unsigned Stride);

/// Passes the constant length of \p P to \p AnyLength.
Kernel withConstantLength(const ProductOp &P, const KernelRef &AnyLength);

/// Lets the result overlap the operands of \p Inner, by way of a copy.
Kernel allowingOverlap(const KernelRef &Inner, unsigned Stride);

} // namespace karat

#endif // KARAT_LOOPED_PRODUCTS_H
