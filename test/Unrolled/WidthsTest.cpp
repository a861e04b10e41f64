// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Straight-line kernels at every width, and their budgets.

#include "Inputs/Kernels.h"
#include "Simulate/Encoder.h"

using namespace karat;
using namespace llvm;

static void expectEveryWidth(ProductOp::Kind What) {
  for (unsigned N = 1; N <= 32; ++N) {
    SCOPED_TRACE(N);
    Kernel K = cantFail(selectKernel(operation(What, N), {}));
    Cost Measured = expectSound(K, 100);
    EXPECT_EQ(K.Price.Cycles, Measured.Cycles);
    EXPECT_EQ(K.Price.Stack, Measured.Stack);
    EXPECT_EQ(K.Price.Bytes, cantFail(encode(K)).size());
  }
}

TEST(Widths, EveryProductRuns) { expectEveryWidth(Mul); }
TEST(Widths, EverySquareRuns) { expectEveryWidth(Sqr); }
TEST(Widths, EveryLowHalfRuns) { expectEveryWidth(MulLo); }

/// What saving every register and returning adds to a paper's figures.
constexpr unsigned AbiCycles = 80, AbiBytes = 82;

TEST(Widths, ProductsBeatThePaper) {
  // Hutter and Schwabe's branch-free routines.
  constexpr struct {
    unsigned Bits, Cycles, Bytes;
  } Published[] = {{48, 222, 342},    {64, 368, 576},    {80, 533, 826},
                   {96, 800, 1226},   {128, 1369, 2156}, {160, 2030, 3106},
                   {192, 2987, 4492}, {256, 4961, 7616}};
  for (auto [Bits, Cycles, Bytes] : Published)
    for (Timing Time : {Timing::BranchFree, Timing::Balanced}) {
      SCOPED_TRACE(Bits);
      Contract Spec = operation(Mul, Bits / 8);
      Spec.Time = Time;
      Cost Measured = expectSound(Spec);
      EXPECT_LE(Measured.Cycles, Cycles + AbiCycles);
      EXPECT_LE(Measured.Bytes, (Bytes + AbiBytes) * 11 / 10);
      EXPECT_LE(Measured.Stack, 24 + 3 * Bits / 8);
    }
}

TEST(Widths, CyclesDoNotRegress) {
  constexpr struct {
    ProductOp::Kind What;
    unsigned Bits, Cycles;
  } Budgets[] = {{Mul, 48, 261},     {Mul, 64, 424},    {Mul, 80, 607},
                 {Mul, 96, 835},     {Mul, 160, 1989},  {Mul, 112, 1102},
                 {Mul, 128, 1351},   {Mul, 136, 1611},  {Mul, 192, 2760},
                 {Mul, 224, 3691},   {Mul, 256, 4563},  {Sqr, 160, 1345},
                 {Sqr, 192, 1830},   {Sqr, 224, 2435},  {Sqr, 256, 3089},
                 {MulLo, 192, 1686}, {MulLo, 256, 2886}};
  for (auto [What, Bits, Cycles] : Budgets)
    EXPECT_LE(expectSound(operation(What, Bits / 8)).Cycles, Cycles) << Bits;
}

TEST(Widths, RowsAddInPlace) {
  constexpr struct {
    const char *Text;
    unsigned Cycles;
  } Budgets[] = {{"[r24]:u288 = [r22]:u256 * [r20]:u32 + [r24]:u256", 904},
                 {"[r24]:u272 = [r22]:u16 * [r20]:u256 + [r24]:u256", 548},
                 {"[r24]:u64 = [r24]:u64 * [r22]:u64", 236}};
  for (auto [Text, Cycles] : Budgets)
    EXPECT_LE(expectSound(cantFail(Contract::parse(Text))).Cycles, Cycles)
        << Text;
}

TEST(Widths, ClassicAlgorithmsRun) {
  for (Algorithm Kind : {Algorithm::ProductScanning, Algorithm::Hybrid,
                         Algorithm::OperandCaching, Algorithm::Adk})
    for (ProductOp::Kind What : {Mul, Sqr, MulLo})
      for (unsigned N : {1, 5, 12, 19})
        expectSound(operation(What, N), forcing(Kind));
}

TEST(Widths, BigEndianOperandsRun) {
  for (const char *Text : {"[r24]:u256be8 = [r22]:u128be8 * [r20]:u128be8",
                           "[r24]:u512be32 = [r22]:u256be32 * [r22]:u256be32",
                           "[r24]:u160 = [r22+3]:u96be16 * [r20]:u64",
                           "[r24]:u96be24 = [r22]:u96 * [r20]:u96be8"}) {
    Contract Spec = cantFail(Contract::parse(Text));
    EXPECT_EQ(Spec.str(), Text);
    Kernel K = cantFail(selectKernel(Spec, {}));
    expectSound(K, 30);
    K.Spec.Result.ReversedLimb = K.Spec.Result.ReversedLimb ? 0 : 1;
    EXPECT_NE(messageOf(prove(K)), "") << Text;
  }
  for (const char *Text : {"[r24]:u64be24 = [r22]:u32 * [r20]:u32",
                           "r22:u32be8 = r22:u16 * r20:u16",
                           "[r24]:u64be0 = [r22]:u32 * [r20]:u32",
                           "[r24]:u64be8 = [r22]:u32 * [r20]:u32, overlap",
                           "[r24]:u64be8 = [r24]:u32 * [r20]:u32"})
    EXPECT_NE(messageOf(Contract::parse(Text)), "") << Text;
}
