// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A product of polynomials, whose coefficients wrap round and pass on no carry:
//
//     r[i + j] += a[i] * b[j]
//
// It may be taken modulo x^n - c: cyclic for c = 1, negacyclic for c = -1. As a
// number, the result is its coefficients side by side.

#include "MatchLoops/ColumnIdiom.h"
#include "WordProof/Quotients.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;
using namespace llvm::PatternMatch;

static bool isCoefficient(Value *V) {
  match(V, m_ZExtOrSExt(m_Value(V)));
  return isa<LoadInst>(V);
}

/// Whether a sum with \p Product in it is shifted right, as for a carry or in a
/// filter.
static bool isScaled(const Instruction &Product) {
  constexpr unsigned MaxVisits = 32;
  SmallSetVector<const User *, MaxVisits> Seen;
  Seen.insert(&Product);
  for (size_t Next = 0; Next < std::min<size_t>(Seen.size(), MaxVisits); ++Next)
    for (const User *U : Seen[Next]->users())
      if (match(U, m_Shr(m_Value(), m_Value())))
        return true;
      else if (isa<BinaryOperator, CastInst, PHINode>(U))
        Seen.insert(U);
  return false;
}

namespace {

struct PolynomialProducts : ColumnIdiom {
  PolynomialProducts() {
    Advice = "products of polynomials get kernels if their length is a "
             "constant, and all coefficients have one type";
    AddsItself = true;
  }

  bool isSeed(const Instruction &I) const override {
    return all_of(I.operands(), isCoefficient) && !isScaled(I);
  }
  SmallVector<int, 4> variants(const WordGraph &G) const override {
    SmallVector<int, 4> All = findFactor(G);
    All.append({0, 1, -1});
    return All;
  }
  unsigned grain(const Match &M) const override { return limbBits(M); }
  unsigned resultBytes(ArrayRef<LimbNumber> X) const override {
    return 2 * X[0].bytes();
  }

  /// The columns, with the coefficients of the addends.
  template <class Number>
  static std::vector<Number> sums(const Match &M, ArrayRef<Number> X) {
    std::vector<Number> Sums = columns(M, X);
    X = X.drop_front(M.Operands.size() * M.Operands[0].Parts.size());
    for (const LimbNumber &Addend : M.Addends) {
      for (auto [Sum, Each] : zip(Sums, X.take_front(Addend.Parts.size())))
        Sum += Each;
      X = X.drop_front(Addend.Parts.size());
    }
    return Sums;
  }
  APInt sample(const Match &M, ArrayRef<APInt> X) const override {
    APInt Total(X[0].getBitWidth(), 0);
    for (auto [K, Sum] : enumerate(sums(M, X)))
      Total.insertBits(Sum.trunc(limbBits(M)), K * limbBits(M));
    return Total;
  }
  Polynomial exact(const Match &M, ArrayRef<Polynomial> X,
                   Quotients &Known) const override {
    const int Bits = int(limbBits(M));
    Polynomial Total;
    for (auto [K, Sum] : enumerate(sums(M, X))) {
      Sum.collect();
      Total += Known.sum(Sum, Known.floor(Sum, Bits), -Dyadic::powerOfTwo(Bits))
                   .scaled(int(K) * Bits);
    }
    return Total;
  }
  Error addPremise(WordGraph &, Match &M) const override {
    for (const LimbNumber &Addend : M.Addends)
      for (const Slice &Part : Addend.Parts)
        if (Part.Bits != limbBits(M))
          return createStringError("its coefficients differ in size");
    return Error::success();
  }
  std::string describe(const Match &M, ArrayRef<std::string> X) const override {
    const std::string Length = std::to_string(M.Operands[0].Parts.size());
    return ProductIdiom.describe(M, X) + " as polynomials of " + Length +
           " coefficients" +
           (M.Variant
                ? " modulo x^" + Length + (M.Variant < 0 ? " + " : " - ") +
                      std::to_string(std::abs(M.Variant))
                : "");
  }
} const Idiom;

} // namespace

const LoopIdiom &limbs::PolynomialIdiom = Idiom;
