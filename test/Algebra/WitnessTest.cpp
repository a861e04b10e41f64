// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Witnesses and sums of points, against counting.

#include "Algebra/Witness.h"
#include "Algebra/PointSum.h"

#include <gtest/gtest.h>
#include <random>

using namespace karat;
using namespace llvm;

namespace {

Index length() { return Index::symbol(0); }
Index turn() { return Index::symbol(1); }

int64_t valueAt(const Index &E, int64_t N, int64_t T = 0) {
  return replaced(replaced(E, 0, N), 1, T).constantPart();
}

bool holdsAt(const Witness &Known, int64_t N) {
  return all_of(Known.conditions().NotNegative,
                [&](const Index &E) { return valueAt(E, N) >= 0; });
}

TEST(Witness, AnswersStandForAllThatIsCounted) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the test must repeat.
  std::mt19937 Random(1);
  auto Small = [&](int Most) {
    return int64_t(Random() % (2 * Most + 1)) - Most;
  };
  unsigned Ranges = 0;
  for (unsigned Run = 0; Run < 400; ++Run) {
    Witness Known;
    Known.addSymbol(20);
    Known.addSymbol(0);
    std::vector<std::pair<Index, bool>> Answers;
    for (unsigned Each = 0; Each < 3; ++Each) {
      const Index E = Small(2) * length() + Small(2) * turn() + Small(50);
      Answers.emplace_back(E, Known.isAtMost(0, E));
    }
    const std::optional<Index> Count = Known.countNewest();
    if (!Count)
      continue;
    ASSERT_TRUE(holdsAt(Known, 20));
    Ranges += holdsAt(Known, 21);
    for (int64_t N = 0; N < 60; ++N) {
      if (!holdsAt(Known, N))
        continue;
      auto Stand = [&](int64_t T) {
        return all_of(Answers, [&](const auto &Each) {
          return (valueAt(Each.first, N, T) >= 0) == Each.second;
        });
      };
      ASSERT_GE(valueAt(*Count, N), 1);
      for (int64_t T = 0; T < valueAt(*Count, N); ++T)
        ASSERT_TRUE(Stand(T)) << Run;
      EXPECT_FALSE(Stand(valueAt(*Count, N))) << Run;
    }
  }
  EXPECT_GT(Ranges, 100U);
}

TEST(Witness, WrappingAndDividingNarrowTheRange) {
  Witness Known;
  Known.addSymbol(100);
  EXPECT_TRUE(Known.wrapped(2 * length(), -128, 256) == 2 * length() - 256);
  EXPECT_TRUE(Known.quotient(2 * length() + 1, 2) == length());
  EXPECT_FALSE(Known.wasDivided(0));
  for (int64_t N : {63, 64, 191, 192})
    EXPECT_EQ(holdsAt(Known, N), N == 64 || N == 191) << N;
  EXPECT_TRUE(Known.quotient(length(), 2) == 50);
  EXPECT_TRUE(Known.wasDivided(0));
  EXPECT_FALSE(holdsAt(Known, 101));
}

/// The point (I, J) for \p Inner values of symbol 2, and \p Outer of symbol 1.
PointSum nest(const Index &I, const Index &J, const Index &Inner,
              const Index &Outer) {
  PointSum Point;
  Point.add(I, J);
  return Point.over(2, Inner)
      .value_or(PointSum())
      .over(1, Outer)
      .value_or(PointSum());
}

TEST(PointSum, ColumnsCoverTheSquareOfRows) {
  const Index N = length(), K = turn(), I = Index::symbol(2);
  for (int64_t Extra : {-1, 0, 1}) {
    PointSum Left = nest(K, I, N, N);
    EXPECT_FALSE(Left.isProvedZero());
    Left.add(nest(I, K - I, K + 1, N), -1);
    Left.add(nest(K + 1 + I, N - 1 - I, N - 1 - K + Extra, N - 1), -1);
    EXPECT_EQ(Left.isProvedZero(), Extra == 0);
  }
}

TEST(PointSum, ATriangleAndItsMirrorLackTheDiagonal) {
  const Index N = length(), K = turn(), I = Index::symbol(2);
  PointSum Left = nest(K, I, K, N), Diagonal;
  Left.add(Left.mirrored());
  Left.add(nest(K, I, N, N), -1);
  EXPECT_FALSE(Left.isProvedZero());
  Diagonal.add(K, K);
  Left.add(Diagonal.over(1, N).value_or(PointSum()));
  EXPECT_TRUE(Left.isProvedZero());
  EXPECT_FALSE(Diagonal.over(2, N).has_value());
}

} // namespace
