// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// No contract and no plan gives a wrong kernel.

#include "Inputs/Kernels.h"
#include "Search/Moves.h"
#include "Select/SelectUnrolled.h"
#include "Unrolled/Schedule.h"

using namespace karat;
using namespace llvm;

static Contract randomContract(Random &Dice) {
  bool InRegisters = Dice.percent(60);
  auto Variable = [&](uint8_t Pointer, uint8_t First) {
    unsigned Bits = 8 * (1 + Dice.below(InRegisters ? 4 : 12));
    bool Signed = Dice.percent(30);
    Bits -= Signed || Dice.percent(70) ? 0 : Dice.below(8);
    return InRegisters ? Operand::registers(First, Bits, Signed)
                       : Operand::memory(Pointer, Bits, Signed);
  };
  Contract Spec;
  Operand A = Variable(22, 22), B = Variable(20, 18);
  if (Dice.percent(20))
    B = A;
  else if (Dice.percent(20))
    B = Operand::constant(APInt(32, 1 + Dice.below(1U << 31)));
  Spec.Terms.push_back({A, B, Dice.percent(10)});
  if (Dice.percent(30))
    Spec.Terms.push_back({Variable(18, 14), std::nullopt, Dice.percent(30)});
  Spec.Shift = Dice.percent(70) ? 0 : Dice.below(A.Bits);
  unsigned Bits = 8 * (A.bytes() + B.bytes());
  Bits -= Dice.percent(50) ? 0 : 8 * Dice.below(Bits / 8);
  Spec.Result =
      InRegisters ? Operand::registers(18, Bits) : Operand::memory(24, Bits);
  Spec.MayOverlap = !InRegisters && Dice.percent(25);
  if (!InRegisters && !Spec.MayOverlap && Dice.percent(30))
    Spec.Terms.back().A.Reg = Spec.Result.Reg;
  Spec.Time = Dice.percent(25) ? Timing::Balanced : Timing::BranchFree;
  Spec.Target.LongPC = Dice.percent(20);
  return Spec;
}

/// Makes the search's moves at random, and returns how many gave a kernel.
static unsigned wander(const Contract &Spec, Random &Dice, unsigned Steps) {
  static LeafLibrary Leaves(1, 20);
  DefaultPlanner Rules({});
  Plan Here;
  if (!schedule(Spec, Here, Rules))
    return 0;
  unsigned Made = 0;
  for (unsigned Step = 0; Step < Steps; ++Step) {
    Plan Next = Here;
    for (Plan &Node : Next.Children)
      if (Step % 4 == 0 && Node.is(OnProducts))
        Node = randomNode(Node.Met, Dice);
    if (Step % 4 != 0)
      mutate(Next, Leaves, Dice, /*Fine=*/true);
    Next[Knob::Beam] = 1;
    if (std::optional<Kernel> K = schedule(Spec, Next, Rules)) {
      EXPECT_EQ(expectSound(*K).Cycles, K->Price.Cycles);
      Here = std::move(Next);
      ++Made;
    }
  }
  return Made;
}

TEST(Random, ContractsRun) {
  for (uint64_t Seed = 0; Seed < 120; ++Seed) {
    Random Dice{Seed};
    expectSound(randomContract(Dice), {}, 30);
  }
}

TEST(Random, PlansForContractsRun) {
  unsigned Made = 0;
  for (uint64_t Seed = 0; Seed < 60; ++Seed) {
    SCOPED_TRACE(Seed);
    Random Dice{Seed, 1};
    Made += wander(randomContract(Dice), Dice, 8);
  }
  EXPECT_GT(Made, 300U);
}

TEST(Random, PlansForWideProductsRun) {
  unsigned Made = 0;
  for (uint64_t Seed = 0; Seed < 30; ++Seed) {
    SCOPED_TRACE(Seed);
    Random Dice{Seed, 2};
    Contract Spec = operation(ProductOp::Kind(Seed % 3), 6 + Dice.below(15));
    Spec.Time = Seed % 2 ? Timing::Balanced : Timing::BranchFree;
    Made += wander(Spec, Dice, 12);
  }
  EXPECT_GT(Made, 200U);
}
