// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Guesses, from the samples of a trace, which bits of an idiom's result its
// outputs are.
// A guess says everything that replacing the region takes, and is worth nothing
// until it is proved.

#ifndef KARAT_MATCHLOOPS_MATCH_H
#define KARAT_MATCHLOOPS_MATCH_H

#include "MatchLoops/Trace.h"
#include "WordProof/WordProver.h"
#include "llvm/ADT/MapVector.h"

namespace karat::limbs {

/// A number in memory.
struct Span {
  Address At;
  unsigned Bytes = 0;
  /// If its highest limb comes first, the size of a limb; otherwise 0.
  unsigned ReversedLimb = 0;

  bool overlaps(const Span &Other) const {
    return At.Base == Other.At.Base &&
           At.Offset < Other.At.Offset + int(Other.Bytes) &&
           Other.At.Offset < At.Offset + int(Bytes);
  }
};

/// A long number that a region reads.
struct LimbNumber {
  Limbs Parts;
  /// Where it is when the region starts, if it is in one piece.
  std::optional<Span> Home;

  unsigned bits() const;
  unsigned bytes() const { return llvm::divideCeil(bits(), 8); }
  /// It is in memory as kernels read it.
  bool isPlain() const { return Home && !Home->ReversedLimb; }
};

/// Widens the entry for the input of \p S so that it includes \p S.
void cover(llvm::MapVector<WordId, Slice> &Used, const Slice &S);

/// Bytes that the region leaves in memory.
struct Output {
  Span To;
  /// The word that is stored; one of a single byte fills the span. With none,
  /// these are the limbs of the result from bit Position up.
  WordId Word = NoWord;
  unsigned Position = 0;
};

/// The claim that a region computes bits of Idiom(Operands) + the sum of
/// Addends.
struct Match {
  const LoopIdiom *Idiom = nullptr;
  Stop End{};
  Radix Limb;
  /// One of the idiom's variants.
  int Variant = 0;
  llvm::SmallVector<LimbNumber, 2> Operands, Addends;
  /// The words that come from the result, by position.
  std::vector<Window> Windows;
  /// In the order in which they were written.
  std::vector<Output> Outputs;
  /// The values that are used after the region, other than...
  std::vector<std::pair<llvm::Instruction *, Content>> LiveOuts;
  /// ...those that could be computed before it.
  std::vector<llvm::Instruction *> Hoistable;
  /// The number of words to compute besides the result.
  unsigned OtherWords = 0;

  /// Bits that must be set for the claim to be of use, and further windows,
  /// which are then zero.
  llvm::SmallVector<WordId, 1> Conditions;
  std::vector<Window> Zeros;
  /// Words that the idiom's kernels take besides the operands.
  llvm::SmallVector<WordId, 1> Parameters;

  unsigned resultBits() const;
  unsigned resultBytes() const { return llvm::divideCeil(resultBits(), 8); }
  /// The output that holds the whole result, if there is one.
  const Output *wholeResult() const;
  /// The same if its lowest limb comes first.
  const Output *plainResult() const;
  /// The operands and the result are plain, and there is nothing else to do.
  bool isPlain() const;
  /// The right-hand side of str().
  std::string formula() const;
  /// Such as "u512 = u256 * u256".
  std::string str() const;
};

class Matcher {
public:
  /// Takes the words and events that it looks at from \p Budget.
  Matcher(const LoopIdiom &Idiom, Trace &T, int64_t &Budget)
      : Idiom(Idiom), T(T), Budget(Budget) {}

  /// Finds the operands from the first \p Steps steps of the trace.
  llvm::Error findOperands(unsigned Steps);
  /// After findOperands, for the steps before \p End. \p Live are the values
  /// used after it that need the region.
  llvm::Expected<Match> match(const Stop &End,
                              llvm::ArrayRef<llvm::Instruction *> Live);

private:
  llvm::SmallVector<LimbNumber, 2> orders(Limbs Parts) const;
  llvm::SmallVector<Limbs, 2> findAddends(llvm::ArrayRef<WordId> Sinks);
  bool explain(Match &M, llvm::ArrayRef<WordId> Sinks);

  bool explainInAnyOrder(Match &M, llvm::ArrayRef<WordId> Sinks,
                         unsigned From = 0);

  const LoopIdiom &Idiom;
  Trace &T;
  int64_t &Budget;
  /// For each operand, the orders that its limbs may have.
  llvm::SmallVector<llvm::SmallVector<LimbNumber, 2>, 2> Orders;
  llvm::SmallVector<int, 4> Variants;
  /// The most bytes that any guess has explained.
  unsigned MostExplained = 0;
};

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_MATCH_H
