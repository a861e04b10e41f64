// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Rows of limbs that have bits to spare.

#include "Inputs/Kernels.h"
#include "Operations/ShortMultiple.h"

using namespace karat;
using namespace llvm;

namespace {

TEST(ShortRow, TheContractDropsACarryOfSeventeenBits) {
  const Contract Spec = ShortRowOp{15}.contract().atLength(2);
  // The first sum is 0xffffffff, and the second 0xffff + 1 * 0xffff + 0xffff.
  const APInt Outputs = Spec.evaluate([&](const Operand &O) {
    return O == Spec.Terms[1].A ? APInt(32, 0x0001ffff)
                                : APInt::getAllOnes(O.Bits);
  });
  EXPECT_EQ(Outputs.getZExtValue(), 0x0005'7ffd'7fffU);
}

TEST(ShortRow, EachSizeOfLimb) {
  for (unsigned Bits = ShortRowOp::MinBits; Bits <= ShortRowOp::MaxBits;
       ++Bits) {
    const Contract Spec = ShortRowOp{Bits}.contract();
    EXPECT_TRUE(cantFail(Contract::parse(Spec.str())).statesSameAs(Spec));
    const Kernel K = cantFail(selectKernel(Spec, {}));
    Expected<Proof> All = proveForUse(K);
    ASSERT_EQ(messageOf(All), "") << Bits;
    EXPECT_LE(All->Price.Cycles, 32 * (41 + 4 * (15 - Bits)) + 45) << Bits;
    for (unsigned N : {1, 2, 9, 255})
      EXPECT_EQ(messageOf(check(withLengthSet(K, N), 30)), "") << Bits << N;
  }
}

TEST(ShortRow, MalformedContractsAreRefused) {
  for (StringRef Text :
       {"[r24]:u32 = [r24]:u32, limbs of 15 bits, carry r24:u16",
        "[r24]:u32 = [r24]:u32 + [r22]:u32 * r20:u16 + r18:u16, limbs of 16 "
        "bits, carry r24:u16",
        "[r24]:u24 = [r24]:u24 + [r22]:u24 * r20:u16 + r18:u16, limbs of 15 "
        "bits, carry r24:u16"})
    EXPECT_NE(messageOf(Contract::parse(Text)), "") << Text.str();
}

} // namespace
