// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Comparisons, lookups, conditional moves and shifts.

#include "Inputs/Kernels.h"
#include "Looped/ChoiceKernels.h"
#include "Operations/Operations.h"

using namespace karat;
using namespace llvm;
using Kind = ChoiceOp::Kind;

namespace {

constexpr Goal Goals[] = {Goal::Speed, Goal::Size, Goal::Smallest};

TEST(Choice, EveryLengthAndGoal) {
  for (Goal Aim : Goals)
    for (unsigned N : {1, 2, 7, 17, 32, 67, 300}) {
      expectSound(ChoiceOp{Kind::IsZero, N}.contract(), aiming(Aim), 40);
      expectSound(ChoiceOp{Kind::Less, N}.contract(), aiming(Aim), 40);
      expectSound(LinearOp{LinearOp::Kind::Move, N, 1}.contract(), aiming(Aim));
      for (unsigned Count : {1, 2, 5, 16, 64})
        if (N * Count <= 2048)
          expectSound(ChoiceOp{Kind::Lookup, N, {}, Count}.contract(),
                      aiming(Aim), 20);
    }
}

TEST(Choice, Budgets) {
  EXPECT_LE(expectSound(ChoiceOp{Kind::IsZero, 32}.contract()).Cycles, 104U);
  EXPECT_LE(expectSound(ChoiceOp{Kind::Less, 32}.contract()).Cycles, 169U);
  EXPECT_LE(expectSound(ChoiceOp{Kind::Lookup, 32, {}, 8}.contract()).Cycles,
            1310U);
  EXPECT_LE(
      expectSound(LinearOp{LinearOp::Kind::Move, 32, 1}.contract()).Cycles,
      295U);
}

TEST(Choice, MoveIsProvedForEveryLength) {
  for (Goal Aim : Goals) {
    Kernel K = cantFail(
        selectKernel(LinearOp{LinearOp::Kind::Move, std::nullopt, 1}.contract(),
                     aiming(Aim)));
    EXPECT_EQ(messageOf(proveForAllLengths(K)), "");
    EXPECT_EQ(messageOf(check(withLengthSet(K, 13), 20)), "");
  }
}

TEST(Choice, ComparisonsAndShiftsOfAnyLength) {
  std::vector<Contract> All{ChoiceOp{Kind::IsZero}.contract(),
                            ChoiceOp{Kind::Less}.contract()};
  for (unsigned Count = 1; Count < 8; ++Count)
    for (auto What : {ShiftOp::Kind::Left, ShiftOp::Kind::Right})
      All.push_back(ShiftOp{What, std::nullopt, Count}.contract());
  for (const Contract &Spec : All)
    for (Goal Aim : Goals) {
      SCOPED_TRACE(Spec.str());
      Kernel K = cantFail(selectKernel(Spec, aiming(Aim)));
      EXPECT_EQ(messageOf(proveForAllLengths(K)), "");
      EXPECT_EQ(messageOf(prove(K, 0)), "");
      for (unsigned N : {1, 4, 7, 300})
        EXPECT_EQ(messageOf(check(withLengthSet(K, N), 12)), "") << N;
    }
  auto Cycles = [](const Contract &Spec) {
    return cantFail(proveForUse(cantFail(selectKernel(Spec, {})))).Price.Cycles;
  };
  EXPECT_LE(Cycles(All[1]), 212U);
  EXPECT_LE(Cycles(All[3]), 214U);
  EXPECT_LE(Cycles(All.back()), 312U);
}

TEST(Choice, MutantsAreRefusedOrRight) {
  for (Kind What : {Kind::IsZero, Kind::Less, Kind::Lookup})
    EXPECT_GT(expectMutantsRefusedOrRight(choiceKernel({What, 4, {}, 3}, 2)),
              10U);
}

TEST(Choice, ContractsReadBack) {
  for (StringRef Text :
       {"r24:u8 = [r24]:u32 - 0x1 < 0", "r24:u8 = [r24]:u32 - [r22]:u32 < 0",
        "[r24]:u32 = [r22]:u32, entry r20:u3 of 5",
        "[r24]:u32 <- [r22]:u32 if r20:u1, in place"})
    EXPECT_EQ(cantFail(Contract::parse(Text)).str(), Text);
  for (StringRef Text : {"r24:u8 = [r24]:u32 - 0x2 < 0",
                         "[r24]:u32 = [r22]:u32, entry r20:u2 of 5",
                         "[r24]:u32 = [r22]:u32, entry r20:u1 of 0",
                         "[r24]:u32 = [r22]:u32, entry r20:u7 of 65"})
    EXPECT_NE(messageOf(Contract::parse(Text)), "") << Text.str();
}

TEST(Shift, EveryCountInPlace) {
  for (unsigned N : {1, 3, 32})
    for (unsigned Count = 0; Count < 8 * N; Count += Count < 24 ? 1 : 29)
      for (auto What : {ShiftOp::Kind::Left, ShiftOp::Kind::Right})
        expectSound(ShiftOp{What, N, Count}.contract());
}

} // namespace
