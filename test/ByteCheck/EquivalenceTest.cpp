// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ByteCheck/Equivalence.h"

#include "gtest/gtest.h"

using namespace karat;
using namespace karat::bytes;

namespace {

using Code = std::vector<Insn>;

Insn constant(Op Name, Place D, int Imm) { return {Name, D, Nowhere, Imm}; }
Insn memory(Op Name, Place D, int Offset = 0, bool Volatile = false) {
  Insn I{Name, D, RegZ, Offset, Nowhere, RegZ + 1};
  I.Volatile = Volatile;
  return I;
}
/// Such as a return, or a branch.
Insn reading(Places What) {
  Insn I;
  I.Reads = What;
  return I;
}

bool same(Code Old, Code New, Places Results = only(24)) {
  Routine Both[2];
  for (auto [F, Body] : {std::pair(&Both[0], &Old), {&Both[1], &New}}) {
    Body->push_back(reading(Results));
    F->Blocks.push_back({*Body, {}});
    F->Usable = CallClobbered | regMask(15, 2);
  }
  return !findDifference(Both[0], Both[1]);
}

} // namespace

TEST(Equivalence, AllowsRenamingAndIdentities) {
  EXPECT_TRUE(same({{Op::Mov, 18, 22}, {Op::Add, 18, 24}, {Op::Mov, 24, 18}},
                   {{Op::Add, 24, 22}}));
  EXPECT_TRUE(same({constant(Op::Sub, 24, 255)}, {{Op::Inc, 24}}));
  EXPECT_TRUE(same({{Op::Mov, 24, 1}}, {{Op::Clr, 24}}));
  EXPECT_TRUE(same({memory(Op::Ld, 18), memory(Op::Ld, 24, 1)},
                   {memory(Op::LdInc, 18), memory(Op::Ld, 24)}));
}

TEST(Equivalence, SeesEachFlagThatIsRead) {
  EXPECT_FALSE(same({constant(Op::Sub, 24, 255)}, {{Op::Inc, 24}}, Carry));
  EXPECT_FALSE(same({{Op::Mov, 24, 1}}, {{Op::Clr, 24}}, Zero));
  EXPECT_FALSE(
      same({{Op::Cp, 24, 22}, {Op::Cpc, 25, 23}}, {{Op::Cp, 25, 23}}, Zero));
  EXPECT_FALSE(same({{Op::Cp, 24, 22}}, {{Op::Cp, 22, 24}}, Sign));
}

TEST(Equivalence, SeesWrongValues) {
  EXPECT_FALSE(same({{Op::Adc, 24, 22}}, {{Op::Add, 24, 22}}));
  EXPECT_FALSE(same({{Op::Asr, 24}}, {{Op::Lsr, 24}}));
  EXPECT_FALSE(same({{Op::Mulsu, 16, 17}, {Op::Mov, 24, 1}},
                    {{Op::Mulsu, 17, 16}, {Op::Mov, 24, 1}}));
  EXPECT_FALSE(same({{Op::Mul, 16, 17}, {Op::Clr, 24}},
                    {{Op::Mul, 16, 17}, {Op::Mov, 24, 1}}));
}

TEST(Equivalence, KeepsTheOrderOfMemory) {
  Insn Load = memory(Op::Ld, 24), Store = memory(Op::St, 22, 1),
       Port = memory(Op::Ld, 18, 2, /*Volatile=*/true);
  EXPECT_FALSE(same({Load, Store}, {Store, Load}));
  EXPECT_FALSE(same({Store}, {}));
  EXPECT_FALSE(same({Port}, {}));
  EXPECT_FALSE(same({Port, Store}, {Store, Port}));
  EXPECT_TRUE(same({memory(Op::Ld, 18)}, {}));
}

TEST(Equivalence, RefusesWhatTheProcessorLacks) {
  Code Old{constant(Op::Mov, 24, 5)};
  EXPECT_TRUE(same(Old, {constant(Op::Mov, 16, 5), {Op::Mov, 24, 16}}));
  EXPECT_FALSE(same(Old, {constant(Op::Mov, 15, 5), {Op::Mov, 24, 15}}));
}

TEST(Equivalence, KeepsTheRegistersOfTheCaller) {
  auto Sum = [](Place Into) {
    return same({{Op::Mov, 24, Into}, {Op::Add, 24, 22}},
                {{Op::Add, Into, 22}, {Op::Mov, 24, Into}});
  };
  EXPECT_TRUE(Sum(18));
  EXPECT_FALSE(Sum(8));
}

TEST(Equivalence, FollowsLoops) {
  auto Loop = [](Place Counter, Place Result) {
    Routine F;
    F.Blocks = {
        {{{Op::Clr, 18}, {Op::Clr, 19}}, {1}},
        {{{Op::Inc, Counter}, {Op::Cp, Counter, 22}, reading(Zero)}, {1, 2}},
        {{{Op::Mov, 24, Result}, reading(only(24))}, {}}};
    return F;
  };
  EXPECT_EQ(findDifference(Loop(18, 18), Loop(19, 19)), std::nullopt);
  // The two registers are equal in the first turn only.
  EXPECT_EQ(findDifference(Loop(18, 18), Loop(19, 18)), 2U);
}
