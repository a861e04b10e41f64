// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The steps that the looped Montgomery methods share; private to this library.
// They work on a total of nine bytes in registers, and on words in memory whose
// places depend on the counter i of one outer loop.

#ifndef KARAT_LOOPED_MONTGOMERYSTEPS_H
#define KARAT_LOOPED_MONTGOMERYSTEPS_H

#include "Looped/Blocks.h"
#include "Looped/MontgomeryKernels.h"

namespace karat {

class WordSteps {
public:
  /// The factors, the modulus, the sum of 2s words in the frame, and the rest
  /// of the frame. A record is four words: Qj, Mj and their product.
  enum class Place : uint8_t { A, B, M, T, Records, Frame };
  /// Slope * i + Base, where the slope is -1, 0 or 1.
  struct Index {
    Index(int Base) : Base(Base) {}
    Index(int Slope, int Base) : Slope(Slope), Base(Base) {}
    Index operator+(int Words) const { return {Slope, Base + Words}; }
    Index operator-() const { return {-Slope, -Base}; }
    int Slope = 0, Base;
  };
  struct Word {
    Place In;
    Index At;
  };

  WordSteps(Assembler &A, const MontgomeryOp &P, BlockSource Blocks);

protected:
  /// Makes the frame. T becomes the result of \p Product, or the number to
  /// reduce. Operands that are no whole words are padded: the first from below,
  /// and the others from above. With \p WideCarry a row may carry more than a
  /// byte to the next, and with \p Diagonal there are records.
  void enter(const KernelRef &Product, unsigned Stride, bool WideCarry,
             bool Diagonal);
  /// The final subtraction, from the upper half of T and the total.
  void leave(unsigned Stride);
  /// Runs \p Body for i from \p First to just below \p End.
  void forWords(int First, int End, llvm::function_ref<void()> Body);

  void clearTotal();
  void clearLowHalf();
  void add(Word W);
  /// The low word of the total.
  void store(Word W);
  /// Drops that word.
  void shift();
  /// Makes it zero by a word of Q times that of M, and keeps Q's at \p W.
  void cancel(Word W);

  /// Adds \p Count products, whose factors lie from \p Up and \p Down on.
  void column(Word Up, Word Down, Index Count);
  /// The same for A B and Q M in one loop.
  void twoColumns(Index Up, Index Down, Index Count);

  /// Adds the word that was held times \p Count words of \p Factor to those at
  /// \p Onto. The total becomes the word that is carried out.
  void hold(Word W);
  void row(Word Factor, Word Onto, Index Count);
  /// The row of M that makes the first word of \p Onto zero.
  void cancellingRow(Word Onto);
  /// Cancels the total's low word, and goes on with the rest of that row and of
  /// A times \p Factor in one loop.
  void twoRows(Word Factor, Word Onto);
  /// What one row carries to the next waits in the frame.
  void addCarried();
  void keepCarried();
  /// Stores the total's low word and carries the rest.
  void closeRow(Word W);

  /// Adds Qj Mk for all j and k from \p Low to \p High with j + k = Low + High.
  /// The running sum must have the diagonal of just those words. The total
  /// gains a count of borrows, which shiftSigned() takes along.
  void differences(Index Low, Index High);
  void shiftSigned();
  void clearRunningSum();
  /// Qi Mi joins the running sum, which loses the total's low word; and leaves.
  void enterDiagonal();
  void leaveDiagonal();

  Assembler &A;
  const MontgomeryOp &P;
  /// The number of words.
  const int S;
  const Index I{1, 0};

private:
  static constexpr unsigned Total = 2, Window = Total + WordBytes,
                            TotalBytes = 9, Top = Total + TotalBytes - 1,
                            ZeroReg = 11, Held = 12, Left = 16, Other = 18,
                            Outer = 24;
  static constexpr CatchingSum Catching{Total, Held, Other, {17, 25}, ZeroReg};
  /// A fourth pointer, or for differences what is owed at the total's top.
  static constexpr unsigned Spare = 22, Borrows = 22;
  static constexpr RegMask Scratch = regMask(Other, WordBytes);

  /// The frame starts with the pointers to A, B and M. Two words for twoRows(),
  /// or the running sum with its carries and borrows, lie at AtWork.
  static constexpr int AtResult = 6, AtInverse = 8, AtCarried = 12, AtWork = 18,
                       AtSum = 28;
  static constexpr int RecordBytes = 4 * WordBytes;

  struct Aim {
    unsigned Pair;
    Word At;
  };
  /// A loop that all its uses call, and the rounds that they expect of it.
  struct Routine {
    std::optional<int> Label;
    double Calls = 0, Rounds = 0;
  };
  void aim(llvm::ArrayRef<Aim> Aims);
  void call(Routine &R, Index Count, double Share = 1);
  void emitRoutine(Routine &R, bool Catches, llvm::function_ref<void()> Round);
  void emitRoutines();
  void padded(Place Which, unsigned Source, unsigned Offset, unsigned Stride);
  void addFrom(unsigned Pointer, unsigned Bytes);
  void multiplyAdd(bool Catches);
  NamedNumber findQuotient();
  NamedNumber nameLowWord();
  void takeWindow();
  void differenceRound();
  void updateRunningSum(Opcode First, Opcode Next, unsigned Count);

  BlockSource Blocks;
  const unsigned Padding;
  unsigned FrameBytes = 0, AtRecords = 0, CarriedBytes = 1;
  /// The mean of i and the rounds of its loop, for estimates.
  double MeanIndex = 0, Rounds = 1;
  Routine Column, TwoColumns, Row, Differences;
};

} // namespace karat

#endif // KARAT_LOOPED_MONTGOMERYSTEPS_H
