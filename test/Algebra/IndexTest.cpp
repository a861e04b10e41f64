// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Index expressions and the solver, against trying every point of a small box.

#include "Algebra/Inequalities.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "gtest/gtest.h"

#include <functional>
#include <random>

using namespace karat;
using namespace llvm;

namespace {

using Point = std::array<int64_t, 3>;

/// An expression, and what it means.
struct Sample {
  Index Form;
  std::function<int64_t(const Point &)> Value;
};

Sample randomSample(std::mt19937 &Random, unsigned Depth) {
  unsigned Symbol = Random() % 3;
  if (Depth == 0)
    return {Index::symbol(Symbol), [=](const Point &P) { return P[Symbol]; }};
  Sample A = randomSample(Random, Depth - 1);
  Sample B = randomSample(Random, Depth - 1);
  int64_t N = Random() % 6 + 1, C = int64_t(Random() % 9) - 4;
  switch (Random() % 6) {
  case 0:
    return {(A.Form + C) / N, [=](const Point &P) {
              return divideFloorSigned(A.Value(P) + C, N);
            }};
  case 1:
    return {A.Form % N, [=](const Point &P) { return mod(A.Value(P), N); }};
  case 2:
    return {(A.Form + C).atLeastZero(), [=](const Point &P) {
              return std::max<int64_t>(A.Value(P) + C, 0);
            }};
  default:
    return {C * A.Form + B.Form - N,
            [=](const Point &P) { return C * A.Value(P) + B.Value(P) - N; }};
  }
}

constexpr int64_t Side = 7;

std::vector<Point> box() {
  std::vector<Point> All;
  for (int64_t I = 0; I != Side * Side * Side; ++I)
    All.push_back({I % Side - 2, I / Side % Side - 2, I / Side / Side - 2});
  return All;
}

TEST(Index, NormalFormsKeepTheValue) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (unsigned Run = 0; Run != 150; ++Run) {
    Sample S = randomSample(Random, 4);
    for (const Point &P : box())
      ASSERT_EQ(S.Form.substitute([&](unsigned I) { return Index(P[I]); })
                    .asConstant(),
                S.Value(P));
  }
}

TEST(Index, OnlyEmptyRegionsAreProvedEmpty) {
  std::mt19937 Random(2); // NOLINT(bugprone-random-generator-seed)
  unsigned Empty = 0, Proved = 0;
  for (unsigned Run = 0; Run != 1500; ++Run) {
    Region R;
    for (unsigned Symbol = 0; Symbol != 3; ++Symbol)
      R = R & within(Index::symbol(Symbol), -2, Side);
    std::vector<Point> Inside = box();
    for (unsigned Edge = 0; Edge != 3; ++Edge) {
      Sample S = randomSample(Random, 2);
      bool IsEquation = Random() % 4 == 0;
      R = R & (IsEquation ? sameValue(S.Form, 0) : atMost(0, S.Form));
      erase_if(Inside, [&](const Point &P) {
        return IsEquation ? S.Value(P) != 0 : S.Value(P) < 0;
      });
    }
    bool IsProved = isProvedEmpty(R);
    ASSERT_TRUE(Inside.empty() || !IsProved) << "run " << Run;
    Empty += Inside.empty();
    Proved += IsProved;
  }
  EXPECT_GT(Empty, 200U);
  EXPECT_GT(Proved, Empty * 9 / 10);
}

} // namespace
