// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Pieces that the looped kernels share; private to this library.

#ifndef KARAT_LOOPED_BLOCKS_H
#define KARAT_LOOPED_BLOCKS_H

#include "Looped/Products.h"

namespace karat {

/// The body of a word loop: arguments as on entry, a run-time length whole
/// words.
void emitRows(Assembler &A, const ProductOp &P, BlockSource Blocks);
void emitColumns(Assembler &A, const ProductOp &P, BlockSource Blocks);

/// Doubles the result and adds the square of each word, which turns the sum of
/// the products off the diagonal into the square. It pops the pointers to the
/// result and the operand and the number of words, as pushSquareArguments()
/// left them. Bytes that make no whole word come first.
void pushSquareArguments(Assembler &A, unsigned Words);
void emitDiagonal(Assembler &A, const ProductOp &P, BlockSource Blocks);

/// A C function with this \p Body, which saves what it must.
Kernel makeFunction(const Contract &Spec, std::string Algorithm,
                    llvm::function_ref<void(Assembler &)> Body);

/// Goes to \p Otherwise unless the upper pair \p N is in the word loops' range.
void requireWordLoopRange(Assembler &A, unsigned N, int Otherwise);

/// Goes to \p Label if the pair \p N is zero.
void skipIfEmpty(Assembler &A, unsigned N, int Label);

/// Puts the number of words into the upper register \p Into.
void countWords(Assembler &A, const ProductOp &P, unsigned Into);

/// The code for \p Terms, which may also destroy \p Scratch, r0 and r1.
void emitBlock(Assembler &A, BlockSource Blocks, Operand Result,
               llvm::ArrayRef<Term> Terms, RegMask Scratch, uint8_t ZeroReg);

/// Reverse product scanning's step. It adds the word at X times the one in Held
/// to nine bytes of Total, but leaves two carries in catchers, which count up
/// until the column ends.
struct CatchingSum {
  /// Work is the first of four registers, from an even one.
  unsigned Total, Held, Work, Catchers[2], ZeroReg;
  /// The steps that the catchers last for.
  static constexpr unsigned MaxSteps = 127;

  void multiplyAdd(Assembler &A) const;
  void clearCatchers(Assembler &A) const;
  /// Adds the catchers to the total, and clears them.
  void settle(Assembler &A) const;
};

/// The bytes of each operand of a kernel for a constant length.
inline unsigned lengthOf(const Kernel &K) {
  return K.Spec.Terms.front().A.bytes();
}

inline Operand inRegisters(unsigned First, unsigned Bytes) {
  return Operand::registers(First, 8 * Bytes);
}
inline Operand wordAt(unsigned Pointer) {
  return Operand::memory(Pointer, 8 * WordBytes);
}
inline Operand byteAt(unsigned Pointer) { return Operand::memory(Pointer, 8); }
inline Term addend(Operand O) { return {std::move(O), std::nullopt}; }

} // namespace karat

#endif // KARAT_LOOPED_BLOCKS_H
