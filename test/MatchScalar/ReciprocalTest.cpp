// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MatchScalar/Reciprocal.h"

#include <gtest/gtest.h>

using namespace karat;
using llvm::APInt;

/// The first dividend from \p Low to \p High that comes out wrong, if any.
static std::optional<int64_t> firstWrong(int64_t Divisor, unsigned Bits,
                                         int64_t Low, int64_t High) {
  Reciprocal R = Reciprocal::find(APInt(64, Divisor), Bits, Low < 0);
  for (int64_t X = Low; X <= High; ++X)
    if ((__int128{X} * R.Factor.getSExtValue() >> R.Shift) + (X < 0) !=
        X / Divisor)
      return X;
  return std::nullopt;
}

TEST(Reciprocal, IsExactForEveryTenBitNumber) {
  for (int64_t Divisor = 3; Divisor < 1100; ++Divisor) {
    if (llvm::isPowerOf2_64(Divisor))
      continue;
    EXPECT_EQ(firstWrong(Divisor, 10, 0, 1023), std::nullopt) << Divisor;
    EXPECT_EQ(firstWrong(Divisor, 9, -512, 511), std::nullopt) << Divisor;
  }
}

TEST(Reciprocal, IsExactAtTheEndsOf32Bits) {
  constexpr int64_t Half = int64_t{1} << 31;
  for (int64_t Divisor : {3, 7, 10, 641, 1000, 86400}) {
    EXPECT_EQ(firstWrong(Divisor, 32, 2 * Half - 100000, 2 * Half - 1),
              std::nullopt);
    EXPECT_EQ(firstWrong(Divisor, 31, -Half, -Half + 100000), std::nullopt);
  }
}
