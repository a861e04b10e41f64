// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Inputs/Kernels.h"
#include "Looped/MontgomeryKernels.h"

using namespace karat;
using namespace llvm;

static Preferences within(unsigned Budget) {
  Preferences Prefs;
  Prefs.FlashBudget = Budget;
  return Prefs;
}

TEST(Select, GoalsTradeCyclesForFlash) {
  for (ProductOp::Kind What : {Mul, Sqr, MulLo}) {
    Cost Last{0, ~0U};
    for (Goal Aim : {Goal::Speed, Goal::Size, Goal::Smallest}) {
      Cost Price = expectSound(operation(What, 24), aiming(Aim));
      EXPECT_GT(Price.Cycles, Last.Cycles);
      EXPECT_LT(Price.Bytes, Last.Bytes);
      Last = Price;
    }
  }
}

TEST(Select, SmallDevicesGetSmallKernels) {
  Preferences Prefs;
  Prefs.DeviceFlash = 8192;
  Cost Price = expectSound(
      operation(Mul, 32, {CoreFamily::Classic, false, false}), Prefs);
  EXPECT_LE(Price.Bytes, 2048U);
  EXPECT_LE(Price.Cycles, 6900U);
}

TEST(Select, MoreBudgetIsFaster) {
  uint64_t Last = UINT64_MAX;
  for (unsigned Budget : {150, 600, 3600, 9000}) {
    Cost Price = expectSound(operation(Mul, 32), within(Budget));
    EXPECT_LE(Price.Bytes, Budget);
    EXPECT_LT(Price.Cycles, Last);
    EXPECT_TRUE(Budget != 3600 || Price.Cycles <= 5500);
    Last = Price.Cycles;
  }
}

TEST(Select, AnImpossibleBudgetGetsTheSmallest) {
  Contract Spec = operation(Mul, 32);
  EXPECT_EQ(expectSound(Spec, within(0)).Bytes,
            expectSound(Spec, aiming(Goal::Smallest)).Bytes);
}

TEST(Select, LargerSizesCallSmallerOnes) {
  Selection Both =
      selectKernels({{operation(Mul, 32)}, {operation(Mul, 64)}}, {});
  EXPECT_TRUE(is_contained(Both.Kernels[1]->Callees, Both.Kernels[0]));
  EXPECT_EQ(Both.Bytes, Both.Kernels[1]->Price.Bytes);
}

TEST(Select, CalleesOfKernelsAloneSaveNoRegisters) {
  Selection Alone = selectKernels({{operation(Mul, 64)}}, {});
  Selection Both =
      selectKernels({{operation(Mul, 32)}, {operation(Mul, 64)}}, {});
  EXPECT_LE(expectSound(*Alone.Kernels[0]).Cycles + 100,
            expectSound(*Both.Kernels[1]).Cycles);
  // The caller must save them.
  Kernel Careless = withoutSaves(*Alone.Kernels[0]);
  expectSound(Careless);
  Careless.Spec.Scratch = CallClobbered;
  EXPECT_NE(messageOf(prove(Careless)).find("not restored"), std::string::npos);
}

TEST(Select, MontgomeryProductsShareTheirReduction) {
  auto Modular = [](MontgomeryOp::Input Of) {
    return Request{
        MontgomeryOp{Of, Reduction::Kind::Full, 20, Core()}.contract()};
  };
  Request Product = Modular(MontgomeryOp::Input::Product);
  Selection Alone = selectKernels(Product, {});
  Selection Both =
      selectKernels({Product, Modular(MontgomeryOp::Input::Square)}, {});
  EXPECT_LT(expectSound(*Alone.Kernels[0]).Cycles,
            expectSound(*Both.Kernels[0]).Cycles);
  ASSERT_FALSE(Both.Kernels[0]->Callees.empty());
  EXPECT_TRUE(
      is_contained(Both.Kernels[1]->Callees, Both.Kernels[0]->Callees.back()));
}

TEST(Select, ManySizesShareOneLoop) {
  std::vector<Request> Requests;
  for (unsigned N : {20, 24, 28, 32, 41})
    Requests.push_back({operation(Mul, N), Goal::Size});
  for (const Preferences &Prefs : {Preferences(), within(1100)}) {
    Selection All = selectKernels(Requests, Prefs);
    EXPECT_LE(All.Bytes, 1100U);
    for (const auto &K : All.Kernels) {
      expectSound(*K);
      EXPECT_EQ(K->Callees, All.Kernels[0]->Callees);
    }
  }
}

TEST(Select, AFailureLeavesTheOthers) {
  Selection Two = selectKernels(
      {{Contract::product(200, 120, 80)}, {operation(Mul, 8)}}, within(5000));
  EXPECT_FALSE(Two.Kernels[0]);
  EXPECT_EQ(Two.Failures[0],
            "the operands are too wide for straight-line code");
  EXPECT_TRUE(Two.Kernels[1]);
}
