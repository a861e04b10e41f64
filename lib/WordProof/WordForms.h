// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Gives every word a polynomial in the inputs and in quotients, and bounds. An
// operation that is not understood gets a new unknown, which is always sound.
// The samples play no part.

#ifndef KARAT_WORDPROOF_WORDFORMS_H
#define KARAT_WORDPROOF_WORDFORMS_H

#include "WordProof/IntegerForms.h"
#include "WordProof/WordGraph.h"

#include <set>

namespace karat::limbs {

class WordForms : public Forms {
public:
  explicit WordForms(const WordGraph &Graph)
      : Graph(Graph), Congruent(Graph.size()), Exact(Graph.size()) {}

  /// Before evaluate(): takes the input \p W to be at most \p Max.
  void limit(WordId W, const Dyadic &Max) { Limits[W] = Max; }
  /// Finds the forms of \p Roots, and of the words of \p Named, which become
  /// unknowns. Returns false if that takes more work than \p Budget.
  bool evaluate(llvm::ArrayRef<WordId> Roots, llvm::ArrayRef<Slice> Named,
                int64_t Budget);
  /// The value of one of those, as an unsigned number.
  const Form &exact(WordId W);

private:
  /// A sum of multiples of integers whose bounds are known.
  using Combination = llvm::SmallVector<std::pair<Dyadic, Form>, 12>;

  Form input(WordId W);
  Form exactSigned(WordId W);
  Form less(WordId X, const Form &Y, WordId YWord);
  Form bitwise(const Word &N);
  std::optional<Dyadic> stepOf(const Word &Select);
  Form select(const Word &N);
  Form formOf(WordId W);

  // In WordBounds.cpp.
  Form scatteredAddend(WordId Sum, WordId Term,
                       llvm::SmallVectorImpl<WordId> &Parts);
  void noteAddends(WordId W, int Bits, unsigned Depth);
  bool expand(WordId W, const Dyadic &Weight, Combination &Sum, unsigned Depth);
  bool tighten(Form &Sum, llvm::ArrayRef<WordId> Addends);

  const WordGraph &Graph;
  /// For each word, an integer that equals it modulo its size; and on demand
  /// its value as an unsigned number. Dropped soon after its last use.
  std::vector<Form> Congruent, Exact;
  /// Where each input is cut into pieces.
  llvm::DenseMap<WordId, std::set<unsigned>> Cuts;
  llvm::DenseMap<WordId, Dyadic> Limits;
};

} // namespace karat::limbs

#endif // KARAT_WORDPROOF_WORDFORMS_H
