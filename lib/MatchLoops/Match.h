// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Guesses, from the samples of a trace, which product its outputs belong to.
// A guess says everything that replacing the region takes, and is worth nothing
// until it is proved.

#ifndef KARAT_MATCHLOOPS_MATCH_H
#define KARAT_MATCHLOOPS_MATCH_H

#include "MatchLoops/Trace.h"
#include "WordProof/WordProver.h"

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

struct Multiplicand {
  Limbs Parts;
  /// Where it is when the region starts, if it is in one piece.
  std::optional<Span> Home;

  unsigned bytes() const;
  /// It is in memory as kernels read it.
  bool isPlain() const { return Home && !Home->ReversedLimb; }
};

/// Bytes that the region leaves in memory.
struct Output {
  Span To;
  /// The word that is stored; one of a single byte fills the span. With none,
  /// these are the bytes of the result from Position up.
  WordId Word = NoWord;
  unsigned Position = 0;
};

/// The claim that a region computes bytes of A * B + the sum of Addends.
struct Match {
  Stop End{};
  Multiplicand A, B;
  bool Square = false;
  llvm::SmallVector<Multiplicand, 1> Addends;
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

  unsigned resultBytes() const;
  /// The size of \p W if it is the top of the result, otherwise 0.
  unsigned topBytes(WordId W) const;
  /// The result goes to memory as kernels write it, by this output.
  const Output *plainResult() const;
  /// The operands and the result are plain, and there is nothing else to do.
  bool isPlain() const;
  /// Such as "u512 = u256 * u256".
  std::string str() const;
};

class Matcher {
public:
  /// Takes the words and events that it looks at from \p Budget.
  Matcher(Trace &T, int64_t &Budget) : T(T), Budget(Budget) {}

  /// Finds the two factors from the first \p Products products of the trace.
  llvm::Error findFactors(unsigned Products);
  /// After findFactors, for the products before \p End. \p Live are the values
  /// used after it that need the region.
  llvm::Expected<Match> match(const Stop &End,
                              llvm::ArrayRef<llvm::Instruction *> Live);

private:
  llvm::SmallVector<Multiplicand, 2> orders(Limbs Parts) const;
  llvm::SmallVector<Limbs, 2> findAddends(llvm::ArrayRef<WordId> Sinks);
  bool explain(Match &M, llvm::ArrayRef<WordId> Sinks);

  Trace &T;
  int64_t &Budget;
  /// The orders that each factor's limbs may have. A square has one factor.
  llvm::SmallVector<Multiplicand, 2> Left, Right;
  /// The most bytes that any guess has explained.
  unsigned MostExplained = 0;
};

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_MATCH_H
