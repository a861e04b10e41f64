// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The float routines in simavr, against the host's multiplication.

#include "Inputs/Kernels.h"
#include "Routines/FloatMultiply.h"
#include "Simulate/Encoder.h"

#include "llvm/ADT/bit.h"

#include <cmath>
#include <random>

using namespace karat;
using namespace llvm;

namespace {

Expected<Kernel> provedKernel(const Contract &Spec) {
  Kernel K = cantFail(selectKernel(Spec, {}));
  EXPECT_EQ(messageOf(prove(K)), "");
  return K;
}

const FloatRoutine &general() {
  static const FloatRoutine Routine = cantFail(floatProduct({}, provedKernel));
  return Routine;
}

class Caller {
public:
  explicit Caller(const FloatRoutine &Routine)
      : M(cantFail(Machine::create("atmega1284p"))) {
    cantFail(M.loadFlash(cantFail(encode(*Routine.Body))));
  }

  /// Whether the routine gives A * B, and keeps what a C function must.
  bool multiplies(uint32_t A, uint32_t B, bool PassesBoth = true) {
    constexpr uint16_t Top = 0x1000, Home = 0x8000;
    uint8_t *Data = M.data().data(), Before[NumRegs];
    const uint32_t Second = PassesBoth ? B : ~B;
    memset(Data, int(A >> 5), NumRegs);
    Data[1] = 0;
    memcpy(Data + 22, &A, 4);
    memcpy(Data + 18, &Second, 4);
    memcpy(Before, Data, NumRegs);
    Data[Top] = 0;
    Data[Top - 1] = Home / 2 >> 8;
    M.setSP(Top - 2);
    M.setPC(0);
    M.setFlags(B >> 3 & 0x7f);
    const uint64_t Start = M.cycles();
    while (M.pc() != Home && M.cycles() - Start < 1000)
      M.step();
    Cycles = std::max(Cycles, M.cycles() - Start);
    float Got = 0;
    memcpy(&Got, Data + 22, 4);
    const float Right = bit_cast<float>(A) * bit_cast<float>(B);
    return M.sp() == Top && !memcmp(Data + 1, Before + 1, 17) &&
           !memcmp(Data + RegY, Before + RegY, 2) &&
           (std::isnan(Right)
                ? std::isnan(Got)
                : bit_cast<uint32_t>(Got) == bit_cast<uint32_t>(Right));
  }

  /// The most that a call has taken.
  uint64_t Cycles = 0;

private:
  Machine M;
};

constexpr uint32_t Edges[] = {0,        1,        0x000800, 0x3504f3,
                              0x400000, 0x400001, 0x7ffffe, 0x7fffff};

/// Often with a short mantissa, so that products tie.
uint32_t draw(std::mt19937 &Random) {
  const uint32_t Bits = Random(), Style = Random();
  return Style % 2   ? Bits
         : Style % 4 ? Bits & ~0U << Style / 4 % 24
                     : Bits & ~(0x7fffffU & ~0U << Style / 4 % 24);
}

TEST(Float, EveryPairOfExponentsAndSigns) {
  Caller Call(general());
  for (uint32_t Pair = 0; Pair != 512 * 512; ++Pair)
    for (unsigned I = 0; I != std::size(Edges); ++I) {
      // The signs take turns with the pairs of mantissas.
      const unsigned Signs = (Pair >> 8 & 1) + 2 * (Pair >> 17);
      for (unsigned J : {Signs, Signs + 4}) {
        const uint32_t A = Pair % 512 << 23 | Edges[I],
                       B = Pair / 512 << 23 | Edges[J];
        ASSERT_TRUE(Call.multiplies(A, B)) << std::hex << A << " * " << B;
      }
    }
  EXPECT_LE(Call.Cycles, 362U);
}

TEST(Float, TenMillionRandomPairs) {
  Caller Call(general());
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (unsigned Run = 0; Run != 10'000'000; ++Run) {
    const uint32_t A = draw(Random), B = draw(Random);
    ASSERT_TRUE(Call.multiplies(A, B)) << std::hex << A << " * " << B;
  }
}

TEST(Float, ASubnormalThatAvrLibcMisrounds) {
  EXPECT_TRUE(Caller(general()).multiplies(0x28fffffd, 0x8b000002));
}

TEST(Float, OrdinaryOperandsAreFast) {
  Caller Call(general());
  std::mt19937 Random(2); // NOLINT(bugprone-random-generator-seed)
  auto Ordinary = [&] {
    return (draw(Random) & 0x807fffff) | (64 + Random() % 127) << 23;
  };
  for (unsigned Run = 0; Run != 20'000; ++Run)
    ASSERT_TRUE(Call.multiplies(Ordinary(), Ordinary()));
  EXPECT_LE(Call.Cycles, 90U);
}

TEST(Float, Squares) {
  Caller Call(cantFail(floatSquare(general(), provedKernel)));
  std::mt19937 Random(3); // NOLINT(bugprone-random-generator-seed)
  for (uint32_t Run = 0; Run != 200'000; ++Run) {
    const uint32_t A =
        Run < 512 * 8 ? Run / 8 << 23 | Edges[Run % 8] : draw(Random);
    ASSERT_TRUE(Call.multiplies(A, A, false)) << std::hex << A;
  }
}

TEST(Float, Constants) {
  std::mt19937 Random(4); // NOLINT(bugprone-random-generator-seed)
  for (uint32_t Exponent = 1; Exponent != 255; ++Exponent)
    for (uint32_t Rest : {0U, 0x80000000, draw(Random), draw(Random)}) {
      const uint32_t C = Exponent << 23 | (Rest & 0x807fffff);
      Caller Call(cantFail(floatMultiple(C, general(), provedKernel)));
      for (uint32_t Run = 0; Run != 512 * 3; ++Run) {
        const uint32_t A = Run % 512 << 23 | (Run < 512 ? Edges[Random() % 8]
                                                        : draw(Random) >> 9);
        ASSERT_TRUE(Call.multiplies(A, C, false))
            << std::hex << A << " * " << C;
      }
    }
}

} // namespace
