// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The prover accepts what the generator makes, and refuses its wrong mutants.

#include "AVR/Syntax.h"
#include "Catalog/DefaultPlanner.h"
#include "Inputs/Kernels.h"
#include "Kernel/KernelFile.h"
#include "Select/Select.h"
#include "Simulate/KernelRunner.h"
#include "Unrolled/Schedule.h"
#include "Verify/Prover.h"

#include "llvm/Support/raw_ostream.h"

#include <random>

using namespace karat;
using namespace llvm;

static Kernel generate(Contract Spec, Timing Time,
                       const Preferences &Prefs = {}) {
  Spec.Time = Time;
  return cantFail(selectKernel(Spec, Prefs));
}

/// Proves \p K after a trip through a kernel file, and compares its costs.
static void expectProved(const Kernel &K) {
  SCOPED_TRACE(K.Spec.str() +
               (K.Spec.Time == Timing::Balanced ? ", balanced" : ""));
  std::string Text;
  raw_string_ostream OS(Text);
  writeKernelFile(OS, K, "f");
  Expected<KernelFile> File = readKernelFile(Text, "f.S");
  ASSERT_EQ(messageOf(File), "");
  Expected<Proof> P = prove(*File->Main);
  ASSERT_EQ(messageOf(P), "") << "simavr: " << messageOf(check(K, 300));
  EXPECT_EQ(P->Price.Cycles, K.Price.Cycles);
  EXPECT_EQ(P->Price.Bytes, K.Price.Bytes);
  EXPECT_EQ(P->Price.Stack, K.Price.Stack);
}

TEST(Generated, EveryWidthIsProved) {
  for (Timing Time : {Timing::BranchFree, Timing::Balanced})
    for (unsigned N = 1; N <= 32; ++N) {
      expectProved(generate(Contract::product(2 * N, N, N), Time));
      expectProved(generate(Contract::product(N, N, N), Time));
      expectProved(generate(Contract::square(2 * N, N), Time));
    }
}

TEST(Generated, OtherCoresAreProved) {
  for (CoreFamily Family :
       {CoreFamily::Classic, CoreFamily::XMega, CoreFamily::XT})
    for (unsigned N : {8, 24, 32}) {
      Contract Spec = Contract::product(2 * N, N, N);
      Spec.Target = {Family, /*LongPC=*/N == 24};
      Spec.MayOverlap = N != 32;
      expectProved(generate(Spec, Timing::BranchFree));
    }
}

TEST(Generated, RandomContractsAreProved) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  auto Pick = [&](unsigned Count) -> unsigned { return Random() % Count; };
  for (unsigned Round = 0; Round != 400; ++Round) {
    bool Small = Round % 4 != 0;
    auto Variable = [&](uint8_t Pointer, uint8_t First) {
      unsigned Bits = 8 * (1 + Pick(Small ? 4 : 20));
      bool Signed = Pick(3) == 0;
      Bits -= Signed || Pick(3) ? 0 : Pick(8);
      return Small ? Operand::registers(First, Bits, Signed)
                   : Operand::memory(Pointer, Bits, Signed);
    };
    auto Constant = [&] {
      return Operand::constant(APInt(64, 1 + (Random() >> Pick(32))));
    };
    Contract Spec;
    Operand A = Variable(22, 22);
    unsigned Shape = Pick(5);
    Operand B = Shape == 0 ? A : Shape == 1 ? Constant() : Variable(20, 18);
    Spec.Terms.push_back({A, B});
    if (Pick(3) == 0)
      Spec.Terms.push_back({Pick(2) ? Constant() : Variable(18, 14),
                            std::nullopt, Pick(3) == 0});
    if (Pick(4) == 0)
      Spec.Terms.push_back({Variable(16, 10), Variable(14, 6), Pick(2) == 0});
    Spec.Shift = Pick(2) ? 0 : Pick(A.Bits + 1);
    unsigned Bytes = 1 + Pick(A.bytes() + B.bytes());
    Spec.Result = Small ? Operand::registers(18, 8 * Bytes)
                        : Operand::memory(24, 8 * Bytes);
    expectProved(
        generate(Spec, Pick(4) ? Timing::BranchFree : Timing::Balanced));
  }
}

TEST(Generated, BytesThatLookLikeSignsAreProved) {
  for (StringRef Text : {"r24:u16 = r18:u33 * 0xfffe6d027b >> 64",
                         "r22:u32 = r16:u17 * 0xfdfefffd0f >> 25",
                         "r24:u16 = r16:u33 * 0xfe02fd01ff >> 57",
                         "r22:u32 = r16:u17 * 0x21bfdffbb >> 25",
                         "r24:u16 = r18:u33 * 0xfffe7fb58cb807 >> 80",
                         "r24:u16 = r18:u33 * 0xffff928573917ff5 >> 88",
                         "r24:u16 = r18:u49 * 0x800000ff + 0xffffff >> 65",
                         "r24:u8 = r18:s64 * 0xfefd + 0xffffff >> 72"}) {
    Kernel K = generate(cantFail(Contract::parse(Text)), Timing::BranchFree);
    expectProved(K);
    EXPECT_GT(expectMutantsRefusedOrRight(K), K.Code.size()) << Text.str();
  }
}

TEST(Generated, RandomPlansAreProved) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  DefaultPlanner Defaults({});
  unsigned Tried = 0;
  for (unsigned Round = 0; Round != 300; ++Round) {
    unsigned N = 4 + Random() % 17, Kind = Random() % 4;
    Contract Spec = Kind == 0 ? Contract::square(2 * N, N)
                              : Contract::product(Kind == 1 ? N : 2 * N, N, N);
    Spec.Time = Random() % 2 ? Timing::Balanced : Timing::BranchFree;
    Plan Root;
    schedule(Spec, Root, Defaults, {{}, /*Annotate=*/false});
    Root.forEach([&](Plan &Node) {
      if (Node.is(OnProducts) && Node.Met.A >= 4 && Random() % 3 == 0) {
        Node.Kind = Random() % 2 ? Form::Absolute : Form::Masked;
        Node.Split = (Node.Met.A + 1) / 2 + (Random() % 4 == 0);
        Node.Children.clear();
      }
      for (const KnobInfo &Info : AllKnobs)
        if (Node.is(Info.Forms) && Random() % 3 == 0)
          Node[Info.Id] = Random() % Info.Values;
      for (Step &S : Node.Steps)
        if (Random() % 6 == 0)
          S.Flags ^= 1U << Random() % Step::NumFlags;
    });
    Tricks Allowed;
    Allowed.MergedCarries = Random() % 8 != 0;
    Allowed.RefinedSum = Random() % 8 != 0;
    if (std::optional<Kernel> K = schedule(Spec, Root, Defaults, {Allowed})) {
      SCOPED_TRACE(Round);
      expectProved(*K);
      ++Tried;
    }
  }
  EXPECT_GT(Tried, 100U);
}

/// Changes one instruction, or exchanges two.
static void mutate(Kernel &K, std::mt19937 &Random) {
  static constexpr Opcode Alternatives[] = {
      Opcode::Add, Opcode::Adc, Opcode::Sub, Opcode::Sbc, Opcode::Eor,
      Opcode::And, Opcode::Or,  Opcode::Mov, Opcode::Mul, Opcode::Muls};
  size_t At = Random() % (K.Code.size() - 1);
  Instr &I = K.Code[At];
  switch (Random() % 6) {
  case 0:
    I = {Opcode::Nop};
    break;
  case 1:
    I.Rd = Random() % NumRegs;
    break;
  case 2:
    I.Rr = Random() % NumRegs;
    break;
  case 3:
    I.Imm += Random() % 2 ? 1 : -1;
    break;
  case 4:
    I.Op = I.Op == Opcode::Adc && Random() % 2
               ? Opcode::Add
               : Alternatives[Random() % std::size(Alternatives)];
    break;
  default:
    std::swap(I, K.Code[At + 1]);
  }
}

TEST(Generated, NoWrongMutantIsProved) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  unsigned Proved = 0, Refused = 0;
  for (StringRef Text : {"[r24]:u64 = [r22]:u32 * [r20]:u32",
                         "[r24]:u128 = [r22]:u64 * [r20]:u64, overlap",
                         "[r24]:u256 = [r22]:u128 * [r20]:u128",
                         "[r24]:u192 = [r22]:u96 * [r22]:u96",
                         "r22:u32 = r22:s32 * r18:s32 + 0x40000000 >> 31",
                         "r22:u32 = r22:u32 * 0xcccccccd >> 35"})
    for (Timing Time : {Timing::BranchFree, Timing::Balanced}) {
      Kernel Original = generate(cantFail(Contract::parse(Text)), Time);
      for (unsigned Round = 0; Round != 150; ++Round) {
        Kernel K = Original;
        mutate(K, Random);
        if (errorToBool(prove(K).takeError())) {
          ++Refused;
          continue;
        }
        // Harmless changes exist, such as an exchange of independent moves.
        ++Proved;
        ASSERT_EQ(messageOf(check(K, 200, Round)), "") << Text.str();
      }
    }
  EXPECT_GT(Refused, 900U);
  EXPECT_GT(Proved, 100U);
}
