// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Arithmetic modulo a constant: proved, and run against the host's remainders.

#include "Inputs/Kernels.h"
#include "Kernel/KernelFile.h"
#include "Operations/Modular.h"
#include "Simulate/Operands.h"

using namespace karat;
using namespace llvm;
using Input = ModularOp::Input;

namespace {

constexpr Input AllInputs[] = {Input::Product, Input::Square, Input::Sum,
                               Input::Difference, Input::Number};

/// 2^Bits - Less.
APInt below(unsigned Bits, uint64_t Less) {
  return APInt::getOneBitSet(Bits + 64, Bits) - Less;
}

APInt fromHex(StringRef Digits) { return {600, Digits, 16}; }

const APInt P25519 = below(255, 19);
const APInt P256 =
    fromHex("ffffffff00000001000000000000000000000000ffffffffffffffffffffffff");

Contract modular(Input Of, bool Lazy, const APInt &M, unsigned Bytes = 0) {
  return ModularOp{Of,
                   Lazy,
                   Bytes ? Bytes : unsigned(divideCeil(M.getActiveBits(), 8)),
                   {},
                   M}
      .contract();
}

void expectAllSound(const APInt &M, unsigned Bytes = 0,
                    Goal Aim = Goal::Speed) {
  for (Input Of : AllInputs)
    for (bool Lazy : {false, true})
      expectSound(modular(Of, Lazy, M, Bytes), aiming(Aim), 60);
}

TEST(Residue, TinyModuli) {
  for (unsigned M : {2, 3, 128, 129, 251, 255})
    for (unsigned Bytes : {1, 2, 5, 8})
      expectAllSound(APInt(8, M), Bytes);
}

TEST(Residue, JustBelowAPowerOfTwo) {
  for (unsigned Bits : {55, 56, 61, 63, 64, 89, 95, 96})
    for (unsigned Less : {0, 1, 59, 127, 255, 0x1234})
      if (Less || Bits % 8)
        expectAllSound(below(Bits, Less));
}

TEST(Residue, AnyModulus) {
  OperandSource Source(1);
  for (unsigned Run = 0; Run < 40; ++Run) {
    unsigned Bytes = 1 + Source.below(11);
    APInt M = Source.next(8 * Bytes);
    if (M.ugt(1))
      expectAllSound(M, Bytes);
  }
}

TEST(Residue, SparsePrimes) {
  for (const APInt &M :
       {below(192, 1) - below(64, 0).zext(256),
        below(224, 0) - below(96, 1).zext(288), P256,
        below(448, 1) - below(224, 0).zext(512), below(521, 1)})
    for (Input Of : {Input::Number, Input::Sum, Input::Difference})
      expectSound(modular(Of, /*Lazy=*/false, M), {}, 100);
}

TEST(Residue, ForSize) {
  for (Goal Aim : {Goal::Size, Goal::Smallest})
    for (const APInt &M : {below(127, 1), below(130, 5), below(251, 9)})
      expectAllSound(M, 0, Aim);
  Cost Price = expectSound(modular(Input::Product, true, P25519),
                           aiming(Goal::Size), 100);
  EXPECT_LE(Price.Cycles, 7200U);
  EXPECT_LE(Price.Bytes, 760U);
}

TEST(Residue, Budgets) {
  auto Cycles = [](Input Of, bool Lazy, const APInt &M) {
    return expectSound(modular(Of, Lazy, M), {}, 100).Cycles;
  };
  EXPECT_LE(Cycles(Input::Product, true, P25519), 4749U);
  EXPECT_LE(Cycles(Input::Square, true, P25519), 3296U);
  EXPECT_LE(Cycles(Input::Sum, true, P25519), 302U);
  EXPECT_LE(Cycles(Input::Difference, true, P25519), 307U);
  EXPECT_LE(Cycles(Input::Product, false, P256), 5178U);
}

TEST(Residue, DenseModulusIsRefusedWhereFlashIsShort) {
  Contract Spec = modular(Input::Product, false, P256.udiv(7));
  EXPECT_EQ(messageOf(selectKernel(Spec, aiming(Goal::Size))),
            "the reduction by this modulus takes too much flash for this goal");
}

TEST(Residue, MutantsAreRefusedOrRight) {
  for (const APInt &M : {below(55, 55), below(56, 5), APInt(24, 0x9abcdf)})
    for (Input Of : {Input::Number, Input::Sum, Input::Difference})
      for (bool Lazy : {false, true})
        EXPECT_GT(expectMutantsRefusedOrRight(
                      cantFail(selectKernel(modular(Of, Lazy, M), {}))),
                  20U);
}

TEST(Residue, NeedsTheBoundAndTheModulus) {
  Kernel K =
      cantFail(selectKernel(modular(Input::Number, true, below(63, 25)), {}));
  Kernel Reduced = K, Other = K;
  std::get<Residue>(Reduced.Spec.Meaning).Lazy = false;
  std::get<Residue>(Other.Spec.Meaning).Modulus.Value -= 2;
  EXPECT_TRUE(failsWith(prove(Reduced), "is in range"));
  EXPECT_TRUE(failsWith(prove(Other), "a congruence"));
}

TEST(Residue, ContractsReadBack) {
  for (Input Of : AllInputs)
    for (bool Lazy : {false, true}) {
      Contract Spec = modular(Of, Lazy, P25519);
      EXPECT_TRUE(cantFail(Contract::parse(Spec.str())).statesSameAs(Spec));
    }
  EXPECT_EQ(messageOf(modular(Input::Sum, false, P256, 31).validate()),
            "the modulus has 256 bits, and the result only 248");
}

} // namespace
