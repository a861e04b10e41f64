// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Montgomery kernels: proved, and run in simavr against the host.

#include "Inputs/Kernels.h"
#include "Kernel/KernelFile.h"
#include "Looped/MontgomeryKernels.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/raw_ostream.h"

using namespace karat;
using namespace llvm;
using Input = MontgomeryOp::Input;
using Kind = Reduction::Kind;

static Contract modular(Input Of, std::optional<unsigned> Bytes,
                        Kind What = Kind::Full,
                        std::optional<APInt> Modulus = std::nullopt) {
  return MontgomeryOp{Of, What, Bytes, Core(), std::move(Modulus)}.contract();
}

static APInt hex(StringRef Digits) {
  return {unsigned(4 * Digits.size()), Digits, 16};
}

static APInt p256() {
  return hex(
      "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff");
}

TEST(Montgomery, ContractMeansTheResidue) {
  OperandSource Source(1);
  Contract Spec = modular(Input::Product, 8);
  for (unsigned Run = 0; Run < 500; ++Run) {
    APInt M = Source.next(64).zext(192) | 1;
    APInt A = Source.next(64).zext(192).urem(M),
          B = Source.next(64).zext(192).urem(M);
    APInt R = Spec.evaluate([&](const Operand &O) {
                    return O.Reg == 22 ? A : O.Reg == 20 ? B : M;
                  })
                  .zext(192);
    EXPECT_TRUE(R.ult(M));
    EXPECT_EQ(R.shl(64).urem(M), (A * B).urem(M));
  }
}

TEST(Montgomery, ContractsThatMakeNoSenseAreRefused) {
  for (const char *Text :
       {"[r24]:u64 = [r22]:u64 * [r20]:u64, montgomery by 0x10",
        "[r24]:u64 = [r22]:u64 * [r20]:u64, montgomery by [r18]:u64",
        "[r24]:u8 = [r22]:u16, montgomery by [r22]:u8 with r14:u32",
        "[r24]:u64 = [r22]:u72 * [r20]:u64, montgomery by 0x11",
        "[r24]:u8 = [r22]:u16, lazy by 0x101"})
    EXPECT_NE(messageOf(Contract::parse(Text)), "") << Text;
}

TEST(Montgomery, EveryFormAtEveryGoal) {
  for (unsigned Bytes : {1, 2, 3, 4, 5, 8, 11, 12, 13, 21, 28, 36, 37, 66})
    for (Goal Aim : {Goal::Speed, Goal::Size, Goal::Smallest}) {
      expectSound(modular(Input::Product, Bytes), aiming(Aim));
      expectSound(modular(Input::Square, Bytes, Kind::Lazy), aiming(Aim));
      expectSound(modular(Input::Number, Bytes), aiming(Aim));
    }
}

TEST(Montgomery, Budgets) {
  struct Budget {
    unsigned Bits, Fast, Small;
  };
  for (auto [Bits, Fast, Small] :
       {Budget{160, 5250, 6370}, Budget{192, 7428, 8865},
        Budget{256, 11800, 15121}, Budget{512, 41500, 54500},
        Budget{1024, 140000, 206000}}) {
    Cost Unrolled = expectSound(modular(Input::Product, Bits / 8));
    Cost Looped =
        expectSound(modular(Input::Product, Bits / 8), aiming(Goal::Size));
    EXPECT_LE(Unrolled.Cycles, Fast);
    EXPECT_LE(Unrolled.Bytes, 20000U);
    EXPECT_LE(Looped.Cycles, Small);
    EXPECT_LE(Looped.Bytes, 1800U);
  }
  expectSound(modular(Input::Product, 512), {}, 2);
}

TEST(Montgomery, NoLengthIsMuchSlowerThanTheNextWholeWord) {
  for (Goal Aim : {Goal::Speed, Goal::Size})
    for (unsigned Whole : {24, 40, 72}) {
      // Odd bytes cost flash, so that -Os may have no room for Karatsuba.
      unsigned Percent = Aim == Goal::Size && Whole > 40 ? 108 : 103;
      uint64_t Limit =
          expectSound(modular(Input::Product, Whole), aiming(Aim), 2).Cycles *
          Percent / 100;
      for (unsigned N = Whole - 3; N < Whole; ++N)
        EXPECT_LE(
            expectSound(modular(Input::Product, N), aiming(Aim), 4).Cycles,
            Limit)
            << N;
    }
  Kernel Any =
      cantFail(selectKernel(modular(Input::Product, std::nullopt), {}));
  auto Cycles = [&](unsigned N) {
    return cantFail(prove(Any, N)).Price.Cycles;
  };
  for (unsigned N : {65, 66, 67})
    EXPECT_LE(Cycles(N), Cycles(68) * 106 / 100) << N;
}

TEST(Montgomery, SmallerDevicesGetMoreLevelsOfCalls) {
  Preferences Prefs;
  Prefs.DeviceFlash = 32768;
  for (auto [Bytes, Cycles] :
       {std::pair(32U, 13000U), std::pair(66U, 52000U)}) {
    Cost Price = expectSound(modular(Input::Product, Bytes), Prefs);
    EXPECT_LE(Price.Cycles, Cycles);
    EXPECT_LE(Price.Bytes, Prefs.DeviceFlash / 2);
  }
  Prefs.DeviceFlash = 16384;
  EXPECT_LE(
      expectSound(modular(Input::Product, 32, Kind::Full, p256()), Prefs).Bytes,
      Prefs.DeviceFlash / 2);
}

constexpr Algorithm Orders[] = {
    Algorithm::Fips, Algorithm::Sps,  Algorithm::Cios, Algorithm::Sos,
    Algorithm::Cihs, Algorithm::Fios, Algorithm::Adk};

TEST(Montgomery, EveryOrder) {
  for (Algorithm Order : Orders)
    for (Goal Aim : {Goal::Speed, Goal::Size})
      for (unsigned Bytes : {3, 5, 10, 16, 21, 39}) {
        Preferences Prefs = forcing(Order);
        Prefs.Aim = Aim;
        expectSound(modular(Input::Product, Bytes), Prefs, 30);
        expectSound(modular(Input::Square, Bytes, Kind::Lazy), Prefs, 30);
        expectSound(modular(Input::Number, Bytes), Prefs, 30);
      }
}

TEST(Montgomery, EveryOrderAtThePapersWidestLength) {
  // Liu and Grossschaedl's cycles. For the last, those of their best.
  constexpr unsigned Published[] = {220596, 221044, 253787, 268788,
                                    290549, 316018, 220596};
  for (auto [Order, Cycles] : zip_equal(Orders, Published)) {
    Preferences Prefs = forcing(Order);
    Prefs.Aim = Goal::Size;
    Cost Price =
        expectSound(modular(Input::Product, 128, Kind::Lazy), Prefs, 6);
    EXPECT_LE(Price.Cycles, Cycles);
    EXPECT_LE(Price.Bytes, 2100U);
  }
}

TEST(Montgomery, ConstantModuli) {
  EXPECT_LE(
      expectSound(modular(Input::Product, 32, Kind::Full, p256()), {}, 200)
          .Cycles,
      5700U);
  for (const APInt &M :
       {hex("fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f"),
        APInt::getLowBitsSet(256, 255) - 18}) {
    EXPECT_TRUE(isSpecialModulus(M, 32));
    EXPECT_LE(
        expectSound(modular(Input::Product, 32, Kind::Full, M), {}, 200).Cycles,
        6200U);
  }
  expectSound(
      modular(Input::Number, 66, Kind::Full, APInt::getLowBitsSet(528, 521)));
  EXPECT_FALSE(isSpecialModulus(
      hex("a9fb57dba1eea9bc3e660a909d838d726e3bf623d52620282013481d1f6e5377"),
      32));
  // Runs of 00 and FF in every position.
  OperandSource Source(2);
  for (unsigned Run = 0; Run < 60; ++Run) {
    unsigned Bytes = 1 + Source.below(16);
    expectSound(modular(Input::Number, Bytes, Run % 3 ? Kind::Full : Kind::Lazy,
                        Source.next(8 * Bytes) | 1),
                {}, 40);
  }
}

TEST(Montgomery, RunTimeLengths) {
  std::vector<unsigned> Lengths{66};
  append_range(Lengths, seq_inclusive(0U, 24U));
  for (auto [Of, What] : {std::pair(Input::Product, Kind::Full),
                          std::pair(Input::Product, Kind::Lazy),
                          std::pair(Input::Square, Kind::Full),
                          std::pair(Input::Square, Kind::Lazy),
                          std::pair(Input::Number, Kind::Full)})
    for (Goal Aim : {Goal::Speed, Goal::Smallest}) {
      Kernel K =
          cantFail(selectKernel(modular(Of, std::nullopt, What), aiming(Aim)));
      EXPECT_EQ(messageOf(proveForAllLengths(K)), "") << K.Spec.str();
      for (unsigned N : Lengths) {
        EXPECT_EQ(messageOf(prove(K, N)), "") << K.Spec.str() << " at " << N;
        if (N > 0 && N <= 24)
          EXPECT_EQ(messageOf(check(withLengthSet(K, N), 6)), "")
              << K.Spec.str() << " at " << N;
      }
    }
}

TEST(Montgomery, FilesAreProvedWhenReadBack) {
  for (Goal Aim : {Goal::Speed, Goal::Size}) {
    std::string Text;
    raw_string_ostream OS(Text);
    writeKernelFile(
        OS, cantFail(selectKernel(modular(Input::Product, 40), aiming(Aim))),
        "f");
    Expected<KernelFile> File = readKernelFile(Text, "f.S");
    ASSERT_EQ(messageOf(File), "");
    EXPECT_EQ(messageOf(prove(*File->Main)), "");
  }
}

TEST(Montgomery, MutantsAreRefusedOrRight) {
  for (const auto &[Spec, Aim] :
       {std::pair(modular(Input::Number, 5), Goal::Speed),
        std::pair(modular(Input::Product, 5), Goal::Speed),
        std::pair(modular(Input::Number, 5), Goal::Size),
        std::pair(modular(Input::Product, 3, Kind::Lazy), Goal::Smallest),
        std::pair(modular(Input::Number, 6, Kind::Full, hex("7ffffffffded")),
                  Goal::Speed)}) {
    Kernel K = cantFail(selectKernel(Spec, aiming(Aim)));
    EXPECT_GT(expectMutantsRefusedOrRight(K), K.Code.size()) << Spec.str();
  }
}

static KernelRef shared(const Contract &Spec) {
  return std::make_shared<const Kernel>(cantFail(selectKernel(Spec, {})));
}

TEST(Montgomery, MutantsOfPaddedCallsAreRefusedOrRight) {
  KernelRef Quotient = shared(modular(Input::Number, 7, Kind::Quotient));
  for (Kind What : {Kind::Full, Kind::Lazy}) {
    Kernel K = montgomeryOverCalls({Input::Number, What, 5, Core()}, nullptr,
                                   Quotient);
    expectSound(K, 100);
    EXPECT_GT(expectMutantsRefusedOrRight(K), K.Code.size());
  }
}

TEST(Montgomery, AShortModulusMayNotBePadded) {
  // Its inverse need not hold for the zeros.
  Kernel K =
      montgomeryOverCalls({Input::Number, Kind::Full, 3, Core()}, nullptr,
                          shared(modular(Input::Number, 4, Kind::Quotient)));
  EXPECT_NE(messageOf(prove(K)).find("start of the modulus"),
            std::string::npos);
}
