// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Loops and Karatsuba over calls at constant lengths, and their budgets.

#include "Inputs/Kernels.h"

using namespace karat;
using namespace llvm;

TEST(FixedLength, EveryLoopRuns) {
  for (Algorithm Kind : {Algorithm::Rows, Algorithm::Rps, Algorithm::Bytewise})
    for (ProductOp::Kind What : {Mul, Sqr, MulLo})
      for (unsigned N :
           {1, 2, 4, 7, 8, 9, 10, 11, 12, 13, 14, 16, 20, 23, 36, 64, 67})
        expectSound(operation(What, N), forcing(Kind), 6);
}

TEST(FixedLength, CallsRun) {
  for (Algorithm Kind : {Algorithm::Calls, Algorithm::CallsOverLoop})
    for (ProductOp::Kind What : {Mul, Sqr, MulLo})
      for (unsigned N : {16, 17, 22, 35, 65, 70, 137})
        expectSound(operation(What, N), forcing(Kind), 30);
}

TEST(FixedLength, OverlapAndOtherCoresRun) {
  for (Core Target :
       {Core{CoreFamily::Classic, true, true},
        Core{CoreFamily::Classic, false, false},
        Core{CoreFamily::XMega, true, true}, Core{CoreFamily::XT, false, true}})
    for (ProductOp::Kind What : {Mul, Sqr, MulLo})
      for (unsigned N : {21, 96}) {
        Contract Spec = operation(What, N, Target);
        Spec.MayOverlap = true;
        expectSound(Spec, aiming(Goal::Size));
      }
}

TEST(FixedLength, WidestRun) {
  for (ProductOp::Kind What : {Mul, Sqr, MulLo}) {
    expectSound(operation(What, 512), aiming(Goal::Speed), 4);
    expectSound(operation(What, 511), aiming(Goal::Size), 4);
  }
  expectSound(operation(Mul, 257), aiming(Goal::Smallest), 3);
}

TEST(FixedLength, SizeGoalMatchesTheLoopedPaper) {
  // Liu, Seo, Grossschaedl and Kim's cycles, which leave out about 100 of a
  // call.
  constexpr struct {
    unsigned Bits, Product, Square;
  } Published[] = {{160, 2690, 1795}, {192, 3831, 2457},  {224, 5170, 3218},
                   {256, 6707, 4078}, {384, 14835, 8508}, {512, 26131, 14522}};
  for (auto [Bits, Product, Square] : Published) {
    SCOPED_TRACE(Bits);
    Cost Price = expectSound(operation(Mul, Bits / 8), aiming(Goal::Size));
    EXPECT_LE(Price.Cycles, Product + 101);
    EXPECT_LE(Price.Bytes, 918U);
    Price = expectSound(operation(Sqr, Bits / 8), aiming(Goal::Size));
    EXPECT_LE(Price.Cycles, Square + 97);
    EXPECT_LE(Price.Bytes, 844U);
  }
}

TEST(FixedLength, NoLengthIsMuchSlowerThanTheNextWholeWord) {
  for (Goal Aim : {Goal::Speed, Goal::Size})
    for (ProductOp::Kind What : {Mul, Sqr, MulLo})
      for (unsigned Whole : {40, 48, 64, 128}) {
        // Padding costs flash, so that -Os may have room for a level less.
        unsigned Percent = Aim == Goal::Size && Whole > 64 ? 116 : 103;
        uint64_t Limit =
            expectSound(operation(What, Whole), aiming(Aim), 2).Cycles *
            Percent / 100;
        for (unsigned N = Whole - 3; N < Whole; ++N)
          EXPECT_LE(expectSound(operation(What, N), aiming(Aim), 4).Cycles,
                    Limit)
              << N;
      }
}

TEST(FixedLength, MutantsOfPaddedCallsAreRefusedOrRight) {
  for (ProductOp::Kind What : {Mul, Sqr, MulLo}) {
    Kernel K =
        cantFail(selectKernel(operation(What, 9), forcing(Algorithm::Calls)));
    EXPECT_GT(expectMutantsRefusedOrRight(K), K.Code.size()) << K.Spec.str();
  }
}

TEST(FixedLength, CostsDoNotRegress) {
  constexpr struct {
    ProductOp::Kind What;
    unsigned Bits;
    Goal Aim;
    Cost Limit;
  } Budgets[] = {{Mul, 384, Goal::Speed, {10600, 6000, 160}},
                 {Mul, 512, Goal::Speed, {16300, 9000, 210}},
                 {Mul, 528, Goal::Speed, {18300, 10000, 210}},
                 {Mul, 1024, Goal::Speed, {53000, 11000, 370}},
                 {Mul, 2048, Goal::Speed, {168700, 12000, 660}},
                 {Sqr, 512, Goal::Speed, {11300, 8000, 210}},
                 {Sqr, 1024, Goal::Speed, {36500, 8000, 370}},
                 {Mul, 1024, Goal::Size, {74000, 1800, 260}},
                 {Sqr, 1024, Goal::Size, {46800, 1800, 260}},
                 {Mul, 256, Goal::Smallest, {13730, 110, 8}}};
  for (auto [What, Bits, Aim, Limit] : Budgets) {
    SCOPED_TRACE(Bits);
    Cost Price = expectSound(operation(What, Bits / 8), aiming(Aim), 4);
    EXPECT_LE(Price.Cycles, Limit.Cycles);
    EXPECT_LE(Price.Bytes, Limit.Bytes);
    EXPECT_LE(Price.Stack, Limit.Stack);
  }
}
