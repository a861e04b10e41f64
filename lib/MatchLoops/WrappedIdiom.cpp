// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A product whose upper columns wrap round with a small factor, as they do
// modulo 2^255 - 19, and whose carries are then passed along:
//
//     sum += j <= k ? a[j] * b[k - j] : a[j] * b[k + n - j] * 38

#include "MatchLoops/ColumnIdiom.h"
#include "MatchLoops/Prefilter.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;
using namespace llvm::PatternMatch;

namespace {

struct WrappedProducts : ColumnIdiom {
  WrappedProducts() {
    Advice = "karat_mul and karat_muladd in karat.h multiply and fold";
  }

  /// The seed is the multiplication by the factor.
  bool isSeed(const Instruction &I) const override {
    const APInt *Factor = nullptr;
    return match(I.getOperand(1), m_APInt(Factor)) && Factor->isIntN(8) &&
           (carries(I) || any_of(I.users(), [](const User *U) {
              return match(U, m_Mul(m_Value(), m_Value())) &&
                     carries(*cast<Instruction>(U));
            }));
  }
  SmallVector<int, 4> variants(const WordGraph &G) const override {
    return findFactor(G);
  }
  unsigned resultBytes(ArrayRef<LimbNumber> X) const override {
    // The top of a column, of a sum of columns, and of the factor.
    return X[0].bytes() + X[0].Parts[0].Bits / 8 + 3;
  }
  APInt sample(const Match &M, ArrayRef<APInt> X) const override {
    APInt Total(X[0].getBitWidth(), 0);
    for (auto [K, Column] : enumerate(columns(M, X)))
      Total += Column << (K * limbBits(M));
    return Total;
  }
  Polynomial exact(const Match &M, ArrayRef<Polynomial> X,
                   Quotients &) const override {
    Polynomial Total;
    for (auto [K, Column] : enumerate(columns(M, X)))
      Total += Column.scaled(int(K * limbBits(M)));
    return Total;
  }
  std::string describe(const Match &M, ArrayRef<std::string> X) const override {
    return ProductIdiom.describe(M, X) + " with its upper columns times " +
           std::to_string(M.Variant);
  }
} const Idiom;

} // namespace

const LoopIdiom &limbs::WrappedIdiom = Idiom;
