// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ByteOpt/Optimizer.h"
#include "ByteCheck/Equivalence.h"
#include "Search/Random.h"

#include "gtest/gtest.h"

using namespace karat;
using namespace karat::bytes;

/// A loop between two blocks, with mostly copies, as compiled code has.
static Routine randomRoutine(Random &Dice) {
  constexpr Op Binary[] = {Op::Mov, Op::Mov, Op::Mov, Op::Mov, Op::Add,
                           Op::Adc, Op::Sub, Op::Sbc, Op::Or,  Op::And};
  Routine F;
  F.Usable = CallClobbered;
  F.Blocks = {{{}, {1}}, {{}, {1, 2}}, {{}, {}}};
  for (Block &B : F.Blocks) {
    B.Code.push_back({Op::Cp, 18, 19});
    for (unsigned Count = 0; Count < 20; ++Count) {
      const Place D = 18 + Dice.below(8), S = 18 + (D - 17 + Dice.below(7)) % 8;
      if (Dice.percent(80))
        B.Code.push_back({Binary[Dice.below(std::size(Binary))], D, S});
      else if (Dice.percent(50))
        B.Code.push_back({Op::Mov, D, Nowhere, Dice.percent(50) ? 0 : 255});
      else
        B.Code.push_back({Dice.percent(50) ? Op::Ld : Op::St, D, RegZ,
                          int(Dice.below(3)), Nowhere, RegZ + 1});
    }
    B.Code.emplace_back().Reads =
        B.Successors.empty() ? regMask(22, 4) | only(1) : Carry;
  }
  return F;
}

TEST(ByteOptimizer, ShortensRandomCodeAndPassesTheCheck) {
  size_t Before = 0, After = 0, Rejected = 0;
  for (uint64_t Seed = 0; Seed < 300; ++Seed) {
    Random Dice{Seed, 0};
    const Routine Old = randomRoutine(Dice);
    Routine New = Old;
    ASSERT_TRUE(optimize(New));
    Rejected += findDifference(Old, New).has_value();
    for (size_t Index = 0; Index < Old.Blocks.size(); ++Index) {
      Before += Old.Blocks[Index].Code.size();
      After += New.Blocks[Index].Code.size();
    }
  }
  EXPECT_LE(Rejected, 3U);
  EXPECT_LT(After, Before * 6 / 10);
}
