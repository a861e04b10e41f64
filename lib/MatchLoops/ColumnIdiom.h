// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the idioms share that are sums of the columns of a product. Column k is
// the sum of a[i] * b[j] for i + j = k.

#ifndef KARAT_MATCHLOOPS_COLUMNIDIOM_H
#define KARAT_MATCHLOOPS_COLUMNIDIOM_H

#include "MatchLoops/LoopIdiom.h"
#include "llvm/IR/Instruction.h"

namespace karat::limbs {

/// Both factors have n limbs of one size. With a Variant other than 0, column
/// n + k is added to column k that many times.
class ColumnIdiom : public LoopIdiom {
public:
  ColumnIdiom() : LoopIdiom(llvm::Instruction::Mul) {
    SeedCarries = false;
    Within = Scope::Nests;
    TakesLimbs = true;
    NeedsConstantLength = true;
  }

  llvm::Expected<bool> isStep(const WordGraph &G,
                              const Word &Made) const override {
    return ProductIdiom.isStep(G, Made);
  }
  llvm::Expected<llvm::SmallVector<Limbs, 2>>
  findOperands(const WordGraph &G, llvm::ArrayRef<WordId> Steps,
               int64_t &Budget) const override;

protected:
  /// The first small constant that data is multiplied by, if there is one.
  static llvm::SmallVector<int, 4> findFactor(const WordGraph &G);

  /// \p X has the limbs of each number of \p M in turn. \p Make makes
  /// constants.
  template <class Number, class Constant>
  static std::vector<Number> columns(const Match &M, llvm::ArrayRef<Number> X,
                                     Constant Make) {
    const size_t N = M.Operands.front().Parts.size(),
                 Second = N * (M.Operands.size() - 1);
    std::vector<Number> Sums(M.Variant ? N : 2 * N - 1, Make(0));
    const Number Factor = Make(M.Variant);
    for (size_t I = 0; I < N; ++I)
      for (size_t J = 0; J < N; ++J)
        if (I + J < Sums.size())
          Sums[I + J] += X[I] * X[Second + J];
        else
          Sums[I + J - N] += X[I] * X[Second + J] * Factor;
    return Sums;
  }
  static std::vector<llvm::APInt> columns(const Match &M,
                                          llvm::ArrayRef<llvm::APInt> X) {
    return columns(M, X, [&](int K) {
      return llvm::APInt(X[0].getBitWidth(), K, /*isSigned=*/true);
    });
  }
  static std::vector<Polynomial> columns(const Match &M,
                                         llvm::ArrayRef<Polynomial> X) {
    return columns(M, X, [](int K) { return Polynomial(Dyadic(K)); });
  }
  static unsigned limbBits(const Match &M) {
    return M.Operands.front().Parts.front().Bits;
  }
};

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_COLUMNIDIOM_H
