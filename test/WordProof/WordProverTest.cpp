// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Gives the prover broken multiplications directly, with no samples to turn
// them away first. Whatever it accepts must be right for edge cases.

#include "WordProof/WordProver.h"

#include "gtest/gtest.h"

using namespace karat::limbs;
using namespace llvm;
using Op = Word::Op;

namespace {

constexpr unsigned N = 3;

/// Multiplies bytes, with one operation changed. On constants it is a plain
/// run.
class Multiplier {
public:
  Multiplier(WordGraph &G, int Faulty, unsigned Fault)
      : G(G), Faulty(Faulty), Fault(Fault) {}

  std::vector<WordId> run(unsigned Form, ArrayRef<WordId> A,
                          ArrayRef<WordId> B) {
    return Form < 2 ? rows(A, B, Form == 1) : columns(A, B);
  }
  int operations() const { return Count; }

private:
  WordId apply(Op What, WordId X, WordId Y) {
    if (Count++ != Faulty)
      return G.binary(What, X, Y);
    WordId One = G.constant(G.bits(X), 1),
           Ones = G.complement(G.constant(G.bits(X), 0));
    WordId Right = G.binary(What, X, Y), Zero = G.constant(G.bits(Right), 0);
    bool Compares = What == Op::Less;
    switch (Fault) {
    case 0:
      return G.binary(What, Y, X);
    case 1:
      return Compares ? Zero : G.binary(Op::Or, X, Y);
    case 2:
      return Compares ? G.complement(G.binary(What, Y, X))
                      : G.binary(Op::Xor, X, Y);
    case 3:
      return G.binary(What, X, G.binary(Op::Add, Y, One));
    case 4:
      return G.select(G.binary(Op::Equal, X, Ones), Zero, Right);
    case 5:
      return G.binary(What, G.binary(Op::And, X, G.shift(Op::LShr, Ones, 1)),
                      Y);
    case 6:
      return G.binary(What, G.shift(Op::AShr, G.shift(Op::Shl, X, 1), 1), Y);
    default:
      return Compares ? G.binary(Op::Equal, X, One) : X;
    }
  }
  WordId add(WordId X, WordId Y) {
    return apply(Op::Add, X, G.resize(Y, G.bits(X)));
  }
  WordId product(WordId X, WordId Y) {
    return apply(Op::Mul, G.resize(X, 16), G.resize(Y, 16));
  }

  std::vector<WordId> rows(ArrayRef<WordId> A, ArrayRef<WordId> B,
                           bool ByComparison) {
    std::vector<WordId> R(2 * N, G.constant(8, 0));
    for (unsigned I = 0; I < N; ++I)
      for (unsigned J = 0; J < N; ++J) {
        WordId Sum = product(A[I], B[J]), High = G.extract(Sum, 8, 8);
        Sum = G.resize(Sum, ByComparison ? 8 : 16);
        for (WordId Addend : {R[I + N], R[I + J]}) {
          Sum = add(Sum, Addend);
          High = ByComparison ? add(High, apply(Op::Less, Sum, Addend))
                              : G.extract(Sum, 8, 8);
        }
        R[I + J] = G.resize(Sum, 8);
        R[I + N] = High;
      }
    return R;
  }

  std::vector<WordId> columns(ArrayRef<WordId> A, ArrayRef<WordId> B) {
    std::vector<WordId> R;
    WordId Low = G.constant(16, 0);
    for (unsigned K = 0; K < 2 * N; ++K) {
      WordId High = G.constant(16, 0);
      for (unsigned I = K < N ? 0 : K - N + 1; I <= K && I < N; ++I) {
        WordId P = product(A[I], B[K - I]);
        Low = add(Low, P);
        High = add(High, apply(Op::Less, Low, P));
      }
      R.push_back(G.resize(Low, 8));
      Low = apply(Op::Or, G.shift(Op::LShr, Low, 8), G.shift(Op::Shl, High, 8));
    }
    return R;
  }

  WordGraph &G;
  int Faulty, Count = 0;
  unsigned Fault;
};

bool isProved(unsigned Form, int Faulty, unsigned Fault, int &Operations,
              int64_t Budget = 100000) {
  WordGraph G;
  std::vector<WordId> Inputs[2];
  Limbs Factors[2];
  for (unsigned I = 0; I < 2 * N; ++I)
    Factors[I / N].push_back({Inputs[I / N].emplace_back(G.input(8)), 0, 8});
  Multiplier M(G, Faulty, Fault);
  std::vector<Window> Windows;
  for (WordId Byte : M.run(Form, Inputs[0], Inputs[1]))
    Windows.push_back({Byte, 8 * unsigned(Windows.size()), 8});
  Operations = M.operations();
  return !errorToBool(proveWindows(
      G, Factors,
      [](ArrayRef<karat::Polynomial> X, Quotients &) { return X[0] * X[1]; },
      Windows, Budget));
}

bool runsRight(unsigned Form, int Faulty, unsigned Fault) {
  constexpr uint8_t Edges[] = {0, 1, 0x7f, 0x80, 0xfe, 0xff, 0xff};
  std::mt19937 Random(Faulty);
  WordGraph G;
  for (unsigned Run = 0; Run < 400; ++Run) {
    std::vector<WordId> Inputs[2];
    uint64_t Values[2] = {}, Result = 0;
    for (unsigned I = 0; I < 2 * N; ++I) {
      uint64_t Byte =
          Run % 4 ? Edges[Random() % std::size(Edges)] : Random() % 256;
      Values[I / N] |= Byte << 8 * (I % N);
      Inputs[I / N].push_back(G.constant(8, Byte));
    }
    std::vector<WordId> R =
        Multiplier(G, Faulty, Fault).run(Form, Inputs[0], Inputs[1]);
    for (unsigned I = 0; I < 2 * N; ++I)
      Result |= G.constantOf(R[I])->getZExtValue() << 8 * I;
    if (Result != Values[0] * Values[1])
      return false;
  }
  return true;
}

TEST(WordProver, AcceptsOnlyWhatIsRight) {
  for (unsigned Form = 0; Form < 3; ++Form) {
    int Operations = 0, Refused = 0;
    ASSERT_TRUE(isProved(Form, -1, 0, Operations)) << Form;
    for (int Faulty = 0, Count = Operations; Faulty < Count; ++Faulty)
      for (unsigned Fault = 0; Fault < 8; ++Fault) {
        bool Proved = isProved(Form, Faulty, Fault, Operations);
        Refused += !Proved;
        EXPECT_TRUE(!Proved || runsRight(Form, Faulty, Fault))
            << "form " << Form << ", operation " << Faulty << ", fault "
            << Fault;
      }
    EXPECT_GT(Refused, 4 * Operations);
  }
}

TEST(WordProver, KeepsToItsBudget) {
  int Operations = 0;
  EXPECT_FALSE(isProved(0, -1, 0, Operations, 50));
}

} // namespace
