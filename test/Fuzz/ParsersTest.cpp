// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A quick, seeded stand-in for the fuzzer.

#include "Fuzz/Parsers.h"

#include "Catalog/Catalog.h"
#include "Kernel/KernelFile.h"
#include "Select/SelectUnrolled.h"
#include "Simulate/Baseline.h"
#include "Simulate/Operands.h"

#include "gtest/gtest.h"

using namespace karat;
using namespace llvm;

static void damage(const std::string &Sample) {
  constexpr unsigned Rounds = 400;
  static constexpr StringLiteral Words[] = {
      "", "0", "-1", "255", "4294967295", "99999999999999999999", "\n", "\xff"};
  ASSERT_TRUE(cantFail(exerciseParsers(Sample)));
  OperandSource Random(1);
  unsigned Refused = 0;
  for (unsigned Round = 0; Round != Rounds; ++Round) {
    std::string Text = Sample;
    Text.replace(Random.below(Text.size()), Random.below(4),
                 Random.below(2)
                     ? Words[Random.below(std::size(Words))].str()
                     : Sample.substr(Random.below(Sample.size()), 12));
    Expected<bool> Accepted = exerciseParsers(Text);
    ASSERT_TRUE(bool(Accepted)) << toString(Accepted.takeError()) << Text;
    Refused += !*Accepted;
  }
  EXPECT_GT(Refused, Rounds / 4);
}

static PlannedKernel sample() {
  return cantFail(selectUnrolled(Contract::product(8, 4, 4), {}));
}

TEST(DamagedInput, KernelFile) {
  std::string Text;
  raw_string_ostream OS(Text);
  writeKernelFile(OS, sample().Code, "f");
  damage(Text);
}

TEST(DamagedInput, Catalog) {
  auto [Root, K] = sample();
  Catalog Plans;
  Plans.add({K.Spec, K.Price, 1, 1, 1, Root});
  damage(Plans.str());
}

TEST(DamagedInput, Baseline) {
  damage(
      Baseline{"atmega328p", 300, 0, "a\n", {{"f", {2, 9, 11, 20, 4}}}}.str());
}
