// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The rewrites of carries and of branches are trusted, so they are checked for
// every value of small words.

#include "WordProof/CarryLogic.h"
#include "WordProof/Conditions.h"

#include "gtest/gtest.h"

using namespace karat::limbs;
using namespace llvm;
using Op = Word::Op;

namespace {

constexpr unsigned Bits = 3;

/// Random words over two limbs and a bit.
struct Formulas {
  explicit Formulas(unsigned Seed) : Random(Seed) {}

  template <typename T> T any(std::initializer_list<T> Choices) {
    return Choices.begin()[Random() % Choices.size()];
  }
  WordId add(WordId P, WordId Q) { return G.binary(Op::Add, P, Q); }
  WordId small() { return G.constant(Bits, Random() % (1 << Bits)); }
  WordId sum() {
    WordId In = G.resize(C, Bits);
    return any({add(X, Y), G.binary(Op::Sub, X, Y), add(add(X, Y), In),
                add(X, add(In, Y)), add(add(X, Y), Y), add(X, small()),
                add(X, In)});
  }
  WordId test(WordId W) {
    WordId Limit = small();
    return any({G.binary(Op::Equal, W, Limit), G.binary(Op::Less, W, Limit),
                G.binary(Op::Less, Limit, W),
                G.complement(G.binary(Op::Equal, W, Limit))});
  }
  WordId part(WordId W) {
    return any({W, G.shift(Op::LShr, W, 1), G.binary(Op::And, W, small()),
                G.resize(G.resize(W, 2), Bits)});
  }

  uint64_t valueOf(WordId W, unsigned Inputs) {
    const Word &N = G[W];
    if (N.What == Op::Input)
      return Inputs >> (Bits * W) & maskTrailingOnes<unsigned>(N.bits());
    std::array<WordId, 3> Operands = N.operands();
    for (WordId &Each : Operands)
      if (Each != NoWord)
        Each = Run.constant(G.bits(Each), valueOf(Each, Inputs));
    return Run.constantOf(Run.like(N, Operands))->getZExtValue();
  }
  bool areSame(WordId P, WordId Q) {
    for (unsigned Inputs = 0; Inputs < 2 << 2 * Bits; ++Inputs)
      if (valueOf(P, Inputs) != valueOf(Q, Inputs))
        return false;
    return true;
  }

  std::mt19937 Random;
  WordGraph G, Run;
  WordId X = G.input(Bits), Y = G.input(Bits), C = G.input(1);
};

TEST(Carries, InTheTopBit) {
  unsigned Found = 0;
  for (unsigned Seed = 0; Seed < 1500; ++Seed) {
    Formulas F(Seed);
    WordGraph &G = F.G;
    WordId Leaves[] = {F.X, F.any({F.Y, F.Y, G.constant(Bits, 0)}), F.sum()};
    for (WordId &Leaf : Leaves)
      Leaf = F.any({Leaf, G.complement(Leaf)});
    WordId Either =
        G.binary(F.any({Op::Or, Op::Xor, Op::And}), Leaves[0], Leaves[1]);
    WordId Both = G.binary(Op::And, Leaves[0], Leaves[1]);
    WordId W = G.binary(Op::Or, Both, G.binary(Op::And, Either, Leaves[2]));
    WordId Carry = carryInTopBit(G, W);
    if (Carry == NoWord)
      continue;
    ++Found;
    EXPECT_TRUE(F.areSame(Carry, G.extract(W, Bits - 1, 1))) << Seed;
  }
  EXPECT_GT(Found, 30U);
}

TEST(Carries, UnderTwoConditions) {
  for (unsigned Seed = 0; Seed < 300; ++Seed) {
    Formulas F(Seed);
    WordGraph &G = F.G;
    WordId Test = G.binary(Op::Equal, F.add(F.X, G.constant(Bits, Seed % 3)),
                           G.constant(Bits, F.any({0, 1, 7})));
    EXPECT_TRUE(F.areSame(conjoin(G, Test, F.C), G.binary(Op::And, Test, F.C)))
        << Seed;
    WordId Base = F.any({F.Y, G.constant(Bits, 0)});
    WordId Sum = F.add(F.any({Base, F.X}), G.resize(Test, Bits));
    EXPECT_TRUE(F.areSame(choose(G, F.C, Sum, Base), G.select(F.C, Sum, Base)))
        << Seed;
  }
}

TEST(Conditions, DropOnlyWhatMakesNoDifference) {
  unsigned Dropped = 0, Certain = 0;
  int64_t Budget = 0;
  for (unsigned Seed = 0; Seed < 2000; ++Seed) {
    Formulas F(Seed);
    WordGraph &G = F.G;
    WordId Tested = F.any({F.X, F.sum()}), Bit = F.test(F.part(Tested));
    if (WordId Simple = simplifyCondition(G, Bit, Budget); Simple != Bit) {
      ++Certain;
      EXPECT_TRUE(F.areSame(Simple, Bit)) << Seed;
    }
    std::optional<ZeroTest> Test = asZeroTest(G, Bit);
    if (!Test)
      continue;
    WordId First = G.size(), Used = F.part(Tested);
    Choice Words = {F.Y,
                    F.add(F.Y, F.any({Used, G.binary(Op::Mul, Used, F.Y)}))};
    std::swap(Words[0], Words[Seed % 2]);
    WordId Wanted = G.select(Bit, Words[0], Words[1]);
    Test->dropShortcuts(G, First, Words, Budget);
    if (Words[0] != Words[1])
      continue;
    ++Dropped;
    EXPECT_TRUE(F.areSame(Words[0], Wanted)) << Seed;
  }
  EXPECT_GT(Dropped, 20U);
  EXPECT_GT(Certain, 20U);
}

} // namespace
