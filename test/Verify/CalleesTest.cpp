// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Kernels made of callees that return a carry, work in place, or swap.

#include "Inputs/Kernels.h"
#include "Looped/Blocks.h"
#include "Looped/LinearKernels.h"

using namespace llvm;
using namespace karat;

namespace {

using Kind = LinearOp::Kind;

KernelRef linear(Kind What, unsigned Bytes, unsigned WordBits = 0,
                 uint32_t Factor = 0) {
  return std::make_shared<Kernel>(
      linearKernel({What, Bytes, WordBits, 0, Factor}, 4));
}

Contract contract(StringRef Text) { return cantFail(Contract::parse(Text)); }

/// r = a * b + c, by a product and then a sum in place, \p Offset bytes off.
Kernel productThenSum(int Offset) {
  KernelRef Product =
      std::make_shared<Kernel>(cantFail(selectKernel(operation(Mul, 4), {})));
  return makeFunction(
      contract("[r24]:u64 = [r22]:u32 * [r20]:u32 + [r18]:u64, carry r24:u8"),
      "two calls", [&](Assembler &A) {
        A.copyPair(16, 24);
        A.copyPair(14, 18);
        A.call(Product);
        A.copyPair(24, 16);
        A.pointAt(22, 16, Offset);
        A.copyPair(20, 14);
        A.call(linear(Kind::Add, 8 - Offset));
      });
}

/// The low half, then the high half with the carry or borrow of that.
Kernel byHalves(Kind What) {
  return makeFunction(LinearOp{What, 8}.contract(), "two calls",
                      [&](Assembler &A) {
                        for (unsigned Pair : {20, 22, 24})
                          A.copyPair(Pair - 8, Pair);
                        A.call(linear(What, 4));
                        A.op(Opcode::Mov, 18, 24);
                        for (unsigned Pair : {20, 22, 24})
                          A.pointAt(Pair, Pair - 8, 4);
                        // Its contract takes a single bit, so the proof must bound the first carry.
                        A.call(linear(What, 4, /*WordBits=*/1));
                      });
}

TEST(Callees, AProductAndASumInPlace) {
  expectSound(productThenSum(0), 200);
  EXPECT_GT(expectMutantsRefusedOrRight(productThenSum(0)), 15U);
}

TEST(Callees, InPlaceIsNotAnyOverlap) {
  EXPECT_NE(messageOf(prove(productThenSum(1))).find("may overlap"),
            std::string::npos);
  Kernel K = byHalves(Kind::Add);
  K.Spec = contract("[r24]:u64 = [r22]:u64 + [r20]:u64, overlap");
  EXPECT_NE(messageOf(prove(K)).find("may overlap"), std::string::npos);
}

TEST(Callees, CarriesAndBorrowsPassOn) {
  for (Kind What : {Kind::Add, Kind::Subtract}) {
    expectSound(byHalves(What), 200);
    EXPECT_GT(expectMutantsRefusedOrRight(byHalves(What)), 25U);
  }
  Kernel K = byHalves(Kind::Subtract);
  K.Spec = LinearOp{Kind::Add, 8}.contract();
  EXPECT_NE(messageOf(prove(K)), "");
}

TEST(Callees, AFoldOfTheHighHalf) {
  Contract Spec =
      contract("[r24]:u32 = [r22]:u32 + [r22+4]:u32 * 0x26, carry r24:u8");
  expectSound(makeFunction(Spec, "a call",
                           [&](Assembler &A) {
                             A.pointAt(20, 22, 4);
                             A.call(linear(Kind::MulAdd, 4, 0, 38));
                           }),
              200);
}

TEST(Callees, ASwapByHalves) {
  Kernel K = makeFunction(
      LinearOp{Kind::Swap, 8, 1}.contract(), "two calls", [&](Assembler &A) {
        A.call(linear(Kind::Swap, 4, 1), /*Live=*/regMask(20, 6));
        A.addToPair(24, 4);
        A.addToPair(22, 4);
        A.call(linear(Kind::Swap, 4, 1));
      });
  expectSound(K, 200);
  EXPECT_GT(expectMutantsRefusedOrRight(K), 15U);
}

} // namespace
