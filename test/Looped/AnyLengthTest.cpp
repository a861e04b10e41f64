// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The loops for run-time lengths. They are proved by induction, and as a check
// on that proof, for some lengths one at a time.

#include "Inputs/Kernels.h"
#include "Kernel/KernelFile.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"

using namespace karat;
using namespace llvm;

namespace {

class AnyLength
    : public testing::TestWithParam<std::tuple<Algorithm, ProductOp::Kind>> {
protected:
  static Kernel loopFor(Core Target) {
    auto [Kind, What] = GetParam();
    return cantFail(
        selectKernel(operation(What, std::nullopt, Target), forcing(Kind)));
  }
};

} // namespace

static std::string textOf(const Kernel &K) {
  std::string Text;
  raw_string_ostream OS(Text);
  writeKernelBody(OS, K);
  return Text;
}

TEST_P(AnyLength, IsProvedAndRunsOnEveryCore) {
  // Most cores get the same instructions.
  StringSet<> Done;
  for (CoreFamily Family :
       {CoreFamily::Classic, CoreFamily::XMega, CoreFamily::XT})
    for (Core Target : {Core{Family, false, true}, Core{Family, true, true},
                        Core{Family, false, false}}) {
      Kernel K = loopFor(Target);
      ASSERT_TRUE(K.Callees.empty());
      EXPECT_LT(K.Price.Bytes, 1300U);
      Expected<Proof> Sample = proveForUse(K);
      ASSERT_EQ(messageOf(Sample), "");
      if (!Done.insert(textOf(K)).second)
        continue;
      for (unsigned N : seq(0U, 26U)) {
        SCOPED_TRACE(N);
        Expected<Proof> P = prove(K, N);
        ASSERT_EQ(messageOf(P), "");
        EXPECT_LE(P->Price.Stack, Sample->Price.Stack);
        if (N == 0 || Family != CoreFamily::Classic)
          continue;
        Expected<Measurement> M = check(withLengthSet(K, N), 5);
        ASSERT_EQ(messageOf(M), "");
        EXPECT_EQ(M->Cycles, P->Price.Cycles + 2);
        EXPECT_EQ(M->Stack, P->Price.Stack);
      }
    }
}

TEST_P(AnyLength, IsProvedAndRunsAtLongOddLengths) {
  Kernel K = loopFor(Core{CoreFamily::Classic, false, true});
  for (unsigned N : {255, 259}) {
    SCOPED_TRACE(N);
    EXPECT_EQ(messageOf(prove(K, N)), "");
    EXPECT_EQ(messageOf(check(withLengthSet(K, N), 2)), "");
  }
}

INSTANTIATE_TEST_SUITE_P(Loops, AnyLength,
                         testing::Combine(testing::Values(Algorithm::Rows,
                                                          Algorithm::Rps,
                                                          Algorithm::Bytewise),
                                          testing::Values(Mul, Sqr, MulLo)));

TEST(AnyLengthChoice, IsAlwaysOneOfThoseLoops) {
  for (ProductOp::Kind What : {Mul, Sqr, MulLo}) {
    Contract Spec = operation(What, std::nullopt);
    StringSet<> Loops;
    for (Algorithm Kind :
         {Algorithm::Rows, Algorithm::Rps, Algorithm::Bytewise})
      Loops.insert(textOf(cantFail(selectKernel(Spec, forcing(Kind)))));
    Spec.Time = Timing::Balanced;
    std::vector<Preferences> Settings{aiming(Goal::Speed), aiming(Goal::Size),
                                      aiming(Goal::Smallest)};
    for (unsigned Budget : {0, 700, 9000})
      Settings.emplace_back().FlashBudget = Budget;
    for (const Preferences &Prefs : Settings)
      EXPECT_TRUE(Loops.contains(textOf(cantFail(selectKernel(Spec, Prefs)))));
  }
}
