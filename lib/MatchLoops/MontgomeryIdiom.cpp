// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A Montgomery reduction, by rows or columns, alone or mixed with the product
// that it reduces. Each limb of the quotient Q is a product with the inverse V,
// and is then multiplied with the whole modulus M:
//
//     %q = mul i16 %t.i, %v
//     %p = mul i32 (zext %q), (zext %m.j)
//
// The result is A * B + Q * M, with the number to reduce as an addend. That is
// proved for any Q. If V * M is -1 modulo a limb, which is tested at run time,
// the low half of the result is zero, and only one Q does that.

#include "MatchLoops/Helpers.h"
#include "MatchLoops/LoopIdiom.h"
#include "MatchLoops/Prefilter.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;
using namespace llvm::PatternMatch;
using Op = Word::Op;

/// Whether the low bits of \p V are a factor of a product with carries, or go
/// to a helper.
static bool becomesFactor(const Value &V, bool IsLow, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 3;
  return any_of(V.users(), [&](const User *U) {
    const auto &I = *cast<Instruction>(U);
    if (const auto *Call = dyn_cast<CallInst>(&I))
      return isSmallHelper(Call->getCalledFunction());
    if (I.getOpcode() == Instruction::Mul)
      return IsLow && carries(I);
    return Depth < MaxDepth &&
           (isa<ZExtInst, TruncInst, SelectInst>(I) ||
            I.getOpcode() == Instruction::And) &&
           becomesFactor(I, /*IsLow=*/true, Depth + 1);
  });
}

/// Whether \p X and \p Y are the same constant, or the same bits of an input.
static bool areSame(const WordGraph &G, WordId X, WordId Y) {
  std::optional<Slice> S = G.sliceOf(X), T = G.sliceOf(Y);
  return X == Y ||
         (S && T && S->Of == T->Of && S->Low == T->Low && S->Bits == T->Bits);
}

namespace {

/// The operands are the factors, if there are any, then M, then Q.
struct Reductions : LoopIdiom {
  Reductions() : LoopIdiom(Instruction::Mul) {
    SeedCarries = false;
    Within = Scope::Loops;
    Premise = "the inverse fits the modulus";
    Advice = "karat_montred and karat_montmul in karat.h reduce in this way";
  }

  bool isSeed(const Instruction &I) const override {
    return becomesFactor(I, /*IsLow=*/false);
  }
  Expected<bool> isStep(const WordGraph &, const Word &Made) const override {
    return Made.What == Op::Mul;
  }
  Expected<SmallVector<Limbs, 2>> findOperands(const WordGraph &G,
                                               ArrayRef<WordId> Steps,
                                               int64_t &Budget) const override;
  template <class Number> static Number total(ArrayRef<Number> X) {
    Number Total = X.back() * X.end()[-2];
    if (X.size() > 2)
      Total += X.front() * X.end()[-3];
    return Total;
  }
  APInt sample(const Match &, ArrayRef<APInt> X) const override {
    return total(X);
  }
  Polynomial exact(const Match &, ArrayRef<Polynomial> X,
                   Quotients &) const override {
    return total(X);
  }
  unsigned resultBytes(ArrayRef<LimbNumber> X) const override {
    return 1 + std::max(X.back().bytes() + X.end()[-2].bytes(),
                        X.size() > 2 ? X[0].bytes() + X.end()[-3].bytes() : 0);
  }
  Error addPremise(WordGraph &G, Match &M) const override;
  SmallVector<std::pair<unsigned, unsigned>, 2>
  factors(unsigned Operands) const override {
    if (Operands == 2)
      return {{1, 0}};
    return {{Operands - 1, Operands - 2}, {0, Operands - 3}};
  }
  std::string describe(const Match &M, ArrayRef<std::string> X) const override {
    return "Montgomery quotient * " + X.end()[-2] +
           (X.size() > 2 ? " + " + ProductIdiom.describe(M, X.drop_back(2))
                         : "");
  }
} const Idiom;

} // namespace

const LoopIdiom &limbs::MontgomeryIdiom = Idiom;

Expected<SmallVector<Limbs, 2>>
Reductions::findOperands(const WordGraph &G, ArrayRef<WordId> Steps,
                         int64_t &Budget) const {
  // A step that is a factor less often only helps to find a quotient.
  constexpr unsigned MinUses = 3;
  Budget -= 4 * Steps.size();
  DenseMap<WordId, unsigned> Uses;
  for (WordId P : Steps)
    for (WordId Factor : {G[P].A, G[P].B})
      if (std::optional<Slice> S = G.sliceOfStep(Factor))
        ++Uses[S->Of];

  MapVector<WordId, Slice> Modulus, Quotient;
  std::vector<WordId> OfFactors;
  for (WordId P : Steps) {
    if (Uses.lookup(P) >= MinUses)
      continue;
    WordId X = G[P].A, Y = G[P].B;
    if (G[Y].On == Word::Steps)
      std::swap(X, Y);
    std::optional<Slice> Q = G.sliceOfStep(X), M = G.sliceOf(Y);
    if (G[X].On != Word::Steps) {
      OfFactors.push_back(P);
    } else if (Q && M && Uses.lookup(Q->Of) >= MinUses) {
      cover(Quotient, *Q);
      cover(Modulus, *M);
    } else {
      return createStringError(
          "a factor comes from an earlier product, but not as the quotient of "
          "a Montgomery reduction does");
    }
  }
  if (Quotient.size() < MinUses)
    return createStringError("it has too few multiplications");

  SmallVector<Limbs, 2> Numbers;
  if (!OfFactors.empty())
    if (Error E =
            ProductIdiom.findOperands(G, OfFactors, Budget).moveInto(Numbers))
      return E;
  Numbers.emplace_back(make_second_range(Modulus));
  Numbers.emplace_back(make_second_range(Quotient));
  return Numbers;
}

/// A limb of Q is X * V. So X + Q * M = X * (1 + V * M) is zero modulo a limb.
Error Reductions::addPremise(WordGraph &G, Match &M) const {
  const Limbs &Quotient = M.Operands.back().Parts;
  const Slice Lowest = M.Operands.end()[-2].Parts.front();
  const unsigned Bits = Quotient.front().Bits;
  const Word Last = G[Quotient.back().Of];
  const WordId Inverse = G[Last.A].On == Word::Steps ? Last.B : Last.A;
  auto Refuse = [] {
    return createStringError("its quotients do not all come from one inverse");
  };
  if (G[Inverse].On == Word::Steps || Lowest.Bits < Bits)
    return Refuse();
  const WordId Modulus = G.extract(Lowest.Of, Lowest.Low, Bits);
  auto TimesModulus = [&](WordId W) {
    return G.binary(Op::Mul, G.resize(W, Bits), Modulus);
  };
  M.Parameters.push_back(G.resize(Inverse, Bits));
  M.Conditions.push_back(G.binary(Op::Equal, TimesModulus(Inverse),
                                  G.constant(APInt::getAllOnes(Bits))));
  for (auto [Index, Q] : enumerate(Quotient)) {
    WordId X = G[Q.Of].A, V = G[Q.Of].B;
    if (!areSame(G, V, Inverse))
      std::swap(X, V);
    if (!areSame(G, V, Inverse) || Q.Low || Q.Bits != Bits)
      return Refuse();
    M.Zeros.push_back({G.binary(Op::Add, G.resize(X, Bits), TimesModulus(Q.Of)),
                       unsigned(Index) * Bits, Bits});
  }
  return Error::success();
}
