// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The proof for all lengths must refuse every wrong loop, whatever invariants
// come with it. The proof for one length at a time says which loops are wrong.

#include "Inputs/Kernels.h"
#include "Kernel/Invariant.h"
#include "Looped/LinearKernels.h"
#include "Operations/Operations.h"

using namespace karat;
using namespace llvm;

namespace {

std::vector<Kernel> linearLoops() {
  using Kind = LinearOp::Kind;
  return {linearKernel({Kind::Add, std::nullopt, 1}, 4),
          linearKernel({Kind::Swap, std::nullopt, 1}, 2),
          linearKernel({Kind::MulSubtract, std::nullopt, 16, 2}, 2)};
}

Kernel productLoop(ProductOp::Kind What, Algorithm Kind) {
  return cantFail(selectKernel(operation(What, std::nullopt), forcing(Kind)));
}

/// Drops or changes one of each \p Spacing instructions.
void expectOnlyRightMutantsProved(const Kernel &K, unsigned Spacing) {
  unsigned Tried = 0, Refused = 0;
  for (size_t At = 0; At + 1 < K.Code.size(); At += Spacing)
    for (unsigned Change = 0; Change != 3; ++Change) {
      Kernel Mutant = K;
      Instr &I = Mutant.Code[At];
      if (I.Op == Opcode::Label || (Change == 2 && I.Imm == 0))
        continue;
      if (Change == 0)
        I = Instr();
      else if (Change == 1)
        I.Rd ^= 2;
      else
        --I.Imm;
      ++Tried;
      if (!messageOf(proveForAllLengths(Mutant)).empty()) {
        ++Refused;
        continue;
      }
      for (unsigned N : {0, 1, 2, 7, 8, 13, 16, 22})
        ASSERT_EQ(messageOf(prove(Mutant, N)), "")
            << K.Spec.str() << ", instruction " << At << ", n = " << N;
    }
  EXPECT_GT(Refused, Tried * 2 / 3) << K.Spec.str();
}

TEST(Induction, MutantsOfSums) {
  for (const Kernel &K : linearLoops())
    expectOnlyRightMutantsProved(K, 1);
}

TEST(Induction, MutantsOfProducts) {
  for (ProductOp::Kind What : {Mul, Sqr, MulLo})
    expectOnlyRightMutantsProved(productLoop(What, Algorithm::Bytewise), 1);
  expectOnlyRightMutantsProved(productLoop(Mul, Algorithm::Rows), 29);
  expectOnlyRightMutantsProved(productLoop(Sqr, Algorithm::Rps), 29);
}

TEST(Induction, MutantsOfShiftsAndComparisons) {
  for (const Contract &Spec :
       {ShiftOp{ShiftOp::Kind::Left, std::nullopt, 3}.contract(),
        ShiftOp{ShiftOp::Kind::Right, std::nullopt, 1}.contract(),
        ShiftOp{ShiftOp::Kind::Right, std::nullopt, 5}.contract(),
        ChoiceOp{ChoiceOp::Kind::Less}.contract(), ShortRowOp{14}.contract()})
    expectOnlyRightMutantsProved(cantFail(selectKernel(Spec, {})), 1);
}

TEST(Induction, MutantsOfReductions) {
  using Op = MontgomeryOp;
  auto Loop = [](Op::Input Of, Reduction::Kind What, Goal Aim) {
    return cantFail(selectKernel(Op{Of, What}.contract(), aiming(Aim)));
  };
  expectOnlyRightMutantsProved(
      Loop(Op::Input::Product, Reduction::Kind::Full, Goal::Smallest), 2);
  expectOnlyRightMutantsProved(
      Loop(Op::Input::Number, Reduction::Kind::Lazy, Goal::Speed), 13);
}

TEST(Induction, AReductionNeedsItsLandmarks) {
  const Kernel K = cantFail(
      selectKernel(MontgomeryOp{MontgomeryOp::Input::Number}.contract(),
                   aiming(Goal::Smallest)));
  EXPECT_EQ(messageOf(proveForAllLengths(K)), "");
  for (auto [Number, Each] : enumerate(K.Invariants)) {
    Kernel Mutant = K;
    Mutant.Invariants.erase(Mutant.Invariants.begin() + ptrdiff_t(Number));
    EXPECT_NE(messageOf(proveForAllLengths(Mutant)), "") << Number;
    if (!Each->Marks || !Each->Marks->Bytes)
      continue;
    Invariant Moved = *Each;
    Moved.Marks->Reg -= 3;
    Mutant.Invariants.push_back(std::make_shared<Invariant>(Moved));
    EXPECT_NE(messageOf(proveForAllLengths(Mutant)), "") << Number;
  }
}

TEST(Induction, AFaultBeyond255Rounds) {
  Kernel K = linearKernel({LinearOp::Kind::Add, std::nullopt}, 1);
  // Without the branch on the counter's high byte.
  *find_if(reverse(K.Code),
           [](const Instr &I) { return I.Op == Opcode::Brne; }) = Instr();
  EXPECT_EQ(messageOf(prove(K, 255)), "");
  EXPECT_NE(messageOf(prove(K, 256)), "");
  EXPECT_NE(messageOf(proveForAllLengths(K)), "");
}

TEST(Induction, FalseInvariantsAreRefused) {
  std::vector<Kernel> Loops = linearLoops();
  Loops.push_back(productLoop(Mul, Algorithm::Bytewise));
  const std::function<void(Invariant &)> Changes[] = {
      [](Invariant &Holds) { Holds.Rounds = Holds.Rounds - 1; },
      [](Invariant &Holds) { Holds.Rounds = 0; },
      [](Invariant &Holds) { Holds.Counters.pop_back(); },
      [](Invariant &Holds) {
        Holds.Counters[0].Value = Holds.Counters[0].Value + 256;
      },
      [](Invariant &Holds) {
        Holds.WholeProductOf.reset();
        Holds.Done.Written = {{below(symbols::i(), symbols::length())}};
      }};
  for (const Kernel &K : Loops)
    for (auto [Number, Change] : enumerate(Changes)) {
      Kernel Mutant = K;
      Invariant Holds = *K.Invariants.back();
      Change(Holds);
      Mutant.Invariants.back() = std::make_shared<Invariant>(Holds);
      EXPECT_NE(messageOf(proveForAllLengths(Mutant)), "")
          << K.Spec.str() << ", change " << Number;
    }
}

TEST(Induction, ALoopNeedsAnInvariant) {
  Kernel K = linearLoops().front();
  K.Invariants.clear();
  EXPECT_NE(messageOf(proveForAllLengths(K)), "");
}

} // namespace
