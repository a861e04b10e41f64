// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Small kernels, written out, for each rule of the prover.

#include "Verify/Prover.h"
#include "Inputs/Errors.h"
#include "Kernel/KernelFile.h"
#include "Simulate/KernelRunner.h"

#include "llvm/Support/FormatVariadic.h"

using namespace karat;
using namespace llvm;

/// \p Code has '|' between its lines.
static std::string function(StringRef Name, StringRef Spec, std::string Code) {
  std::replace(Code.begin(), Code.end(), '|', '\n');
  return (";@ contract " + Spec + "\n" + Name + ":\n" + Code + "\n").str();
}

static std::shared_ptr<const Kernel> parse(const std::string &Functions,
                                           StringRef Core = "classic") {
  std::string Text = (";@ karat-kernel 1\n;@ core " + Core + "\n").str();
  return cantFail(readKernelFile(Text + Functions, "f.S")).Main;
}

/// The reason for refusal, or else what simavr finds wrong with the proof.
static Error judge(const Kernel &K) {
  Expected<Proof> P = prove(K);
  if (!P)
    return P.takeError();
  Expected<Measurement> M = check(K, 10);
  EXPECT_EQ(messageOf(M), "");
  if (M && K.Spec.Target.Family == CoreFamily::Classic) {
    EXPECT_EQ(P->Price.Cycles, M->Cycles);
    EXPECT_EQ(P->Price.Stack, M->Stack);
  }
  return Error::success();
}

static Error judge(StringRef Spec, const std::string &Code,
                   StringRef Core = "classic") {
  return judge(*parse(function("f", Spec, Code), Core));
}

/// Judges a right kernel with \p Before in front of it.
static Error judgeAfter(const std::string &Before, StringRef Core = "classic") {
  return judge("[r24]:u16 = [r22]:u8 * [r20]:u8",
               Before + "|movw r30,r22|ld r18,Z|movw r30,r20|ld r19,Z|"
                        "mul r18,r19|movw r30,r24|st Z+,r0|st Z,r1|clr r1|ret",
               Core);
}

TEST(Prover, ChecksMemory) {
  EXPECT_EQ(messageOf(judgeAfter("movw r30,r24|adiw r30,2|st -Z,r2|ld r0,Z")),
            "");
  EXPECT_TRUE(failsWith(judgeAfter("movw r30,r22|ldd r0,Z+1"), "reads byte 1"));
  EXPECT_TRUE(failsWith(judgeAfter("movw r30,r22|st Z,r0"), "writes byte 0"));
  EXPECT_TRUE(failsWith(judgeAfter("movw r30,r24|st -Z,r0"), "writes byte -1"));
  EXPECT_TRUE(failsWith(judgeAfter("movw r30,r24|inc r30|st Z,r0"), "address"));
  EXPECT_TRUE(
      failsWith(judge("[r24]:u8 = [r22]:u8, overlap",
                      "movw r30,r24|st Z,r1|movw r26,r22|ld r0,X|st Z,r0|ret"),
                "may overlap"));
}

TEST(Prover, ChecksRegistersAndEncodings) {
  EXPECT_EQ(messageOf(judgeAfter("push r2|clr r2|pop r2")), "");
  EXPECT_TRUE(
      failsWith(judgeAfter("push r2|push r3|pop r2|pop r3"), "r2 is not"));
  EXPECT_TRUE(failsWith(
      judge("r24:u16 = r24:u8 * r22:u8", "mul r24,r22|movw r24,r0|ret"),
      "r1 is not zero"));
  EXPECT_TRUE(
      failsWith(judge("r24:u8 = r24:u8", "add r24,r0|ret"), "undefined"));
  EXPECT_TRUE(
      failsWith(judge("r24:u8 = r24:u8", "adc r24,r1|ret"), "undefined"));
  EXPECT_TRUE(failsWith(judge("r24:u8 = r24:u8", "nop"), "past the last"));
  EXPECT_TRUE(failsWith(judgeAfter("movw r19,r0"), "even"));
  EXPECT_TRUE(failsWith(judgeAfter("ldi r0,1"), "r16 to r31"));
  EXPECT_TRUE(failsWith(judgeAfter("movw r26,r22|ld r26,X+"), "undefined"));
  std::string Far = "sec|brcs 1f";
  for (unsigned I = 0; I != 63; ++I)
    Far += "|nop";
  EXPECT_EQ(messageOf(judgeAfter(Far + "|1:")), "");
  EXPECT_TRUE(failsWith(judgeAfter(Far + "|nop|1:"), "out of range"));
}

TEST(Prover, ChecksTheStackUnderInterrupts) {
  std::string Z = "in r30,0x3d|in r31,0x3e|", Frame = Z + "sbiw r30,1|";
  std::string Guarded = "in r0,0x3f|cli|out 0x3e,r31|out 0x3f,r0|";
  std::string Plain = "out 0x3d,r30|out 0x3e,r31|pop r0";
  EXPECT_EQ(messageOf(judgeAfter(Frame + Guarded + "out 0x3d,r30|pop r0")), "");
  EXPECT_EQ(
      messageOf(prove(*parse(
          function("f", "r24:u8 = r24:u8", Frame + Plain + "|ret"), "xt"))),
      "");
  EXPECT_TRUE(failsWith(judgeAfter(Frame + Plain), "half of the stack"));
  EXPECT_TRUE(failsWith(judgeAfter(Frame + Guarded + "nop|out 0x3d,r30|pop r0"),
                        "half of the stack"));
  EXPECT_TRUE(failsWith(judgeAfter(Z + "st Z,r0"), "below the stack"));
  EXPECT_TRUE(failsWith(judgeAfter(Z + "std Z+1,r0"), "caller's stack"));
  EXPECT_TRUE(failsWith(judgeAfter("push r0"), "left on the stack"));
  EXPECT_TRUE(failsWith(judgeAfter("pop r0"), "pops more"));
  EXPECT_TRUE(failsWith(judgeAfter("cli"), "interrupts"));
  // An interrupt needs one whole instruction between `out` and `cli`.
  auto Loop = [](const std::string &Gap) {
    return judgeAfter(
        "in r0,0x3f|ldi r18,9|1:cli|dec r18|mov r19,r18|out 0x3f,r0|" + Gap +
        "cli|tst r19|brne 2f|rjmp 3f|2:out 0x3f,r0|" + Gap +
        "cli|out 0x3f,r0|rjmp 1b|3:out 0x3f,r0");
  };
  EXPECT_EQ(messageOf(Loop("nop|")), "");
  EXPECT_TRUE(failsWith(Loop(""), "interrupts stay off"));
  EXPECT_TRUE(failsWith(judge("r24:u8 = r24:u8", "cli|ret"), "interrupts off"));
}

TEST(Prover, ChecksTime) {
  std::string Balanced = ";@ timing balanced|";
  std::string Load = "movw r30,r22|ld r18,Z|lsl r18|";
  EXPECT_TRUE(failsWith(judgeAfter(Load + "brcs 1f|nop|1:"), "branch-free"));
  EXPECT_EQ(messageOf(judgeAfter(Balanced + Load + "brcs 1f|nop|1:")), "");
  EXPECT_TRUE(
      failsWith(judgeAfter(Balanced + Load + "brcs 1f|1:"), "differ by 1"));
  EXPECT_TRUE(failsWith(judgeAfter(Balanced + Load + "brcs 1f|inc r2|1:"),
                        "r2 is not"));
  EXPECT_TRUE(failsWith(judgeAfter(Balanced + Load + "1:dec r18|brne 1b"),
                        "do not join"));
  EXPECT_TRUE(failsWith(judgeAfter("1:rjmp 1b"), "does not return"));
  EXPECT_EQ(messageOf(judgeAfter(
                "rjmp 2f|1:ret|2:ldi r18,3|3:rcall 1b|dec r18|brne 3b")),
            "");
}

TEST(Prover, DropsOnlyCarriesThatAreZero) {
  // xy + c + d fits two bytes, and one more addend does not.
  std::string Two =
      "clr r19|mul r24,r22|add r0,r20|adc r1,r19|add r0,r21|adc r1,r19|";
  std::string End = "movw r24,r0|clr r1|clr r26|ret";
  StringRef Spec = "r24:u24 = r24:u8 * r22:u8 + r20:u8 + r21:u8";
  EXPECT_EQ(messageOf(judge(Spec, Two + End)), "");
  EXPECT_TRUE(failsWith(
      judge(Spec.str() + " + r18:u1", Two + "add r0,r18|adc r1,r19|" + End),
      "carry"));
}

TEST(Prover, DoesNotTrustHints) {
  std::string Names =
      ";@ bind [1] = r24|;@ bind [2] = r22|add r24,r22|;@ bind [3] = r24|";
  StringRef Spec = "r24:u16 = r24:u8 + r22:u8";
  EXPECT_TRUE(
      failsWith(judge(Spec, Names + ";@ claim [3] = [1] + [2]|clr r25|ret"),
                "may not fit"));
  EXPECT_TRUE(failsWith(
      judge(Spec, Names + ";@ claim [3] = [1] + [2] = [3]|clr r25|ret"),
      "another form"));
  EXPECT_TRUE(
      failsWith(judge(Spec, Names + ";@ claim [3] = [9]|ret"), "no data"));
  // A remainder that is too long must not swallow the result.
  EXPECT_TRUE(
      failsWith(judge("r24:u8 = r22:u16 >> 8",
                      ";@ bind [1..2] = r22|;@ remainder [1..2]|clr r24|ret"),
                "not proved"));
}

/// Byte-wise rows, r += a[i] * b, for a length in r18.
static std::string rowLoop() {
  return function(
      "rows", "[r24]:u16n = [r22]:u8n * [r20]:u8n, length r18",
      "cp r18,r1|cpc r19,r1|breq 9f|push r2|push r3|push r4|push r28|push r29|"
      "push r16|push r17|clr r2|movw r30,r24|movw r26,r18|"
      "1:st Z+,r2|sbiw r26,1|brne 1b|movw r16,r18|"
      "2:movw r26,r22|ld r3,X+|movw r22,r26|movw r26,r20|movw r30,r24|"
      "movw r28,r18|clr r4|"
      "3:ld r0,X+|mul r0,r3|add r0,r4|adc r1,r2|ld r4,Z|add r0,r4|adc r1,r2|"
      "st Z+,r0|mov r4,r1|sbiw r28,1|brne 3b|"
      "st Z,r4|adiw r24,1|subi r16,1|sbci r17,0|brne 2b|"
      "pop r17|pop r16|pop r29|pop r28|pop r4|pop r3|pop r2|clr r1|9:ret");
}

TEST(Prover, ProvesALoopForEachLength) {
  auto K = parse(rowLoop());
  for (unsigned N : {0, 1, 2, 33, 257})
    EXPECT_EQ(messageOf(prove(*K, N)), "") << N;
  EXPECT_TRUE(failsWith(prove(*K), "one length at a time"));
  EXPECT_TRUE(failsWith(prove(*K, MaxLength + 1), "limit"));
}

TEST(Prover, BoundsTheCarriesOfLongColumns) {
  // The low half of a product by columns, with an accumulator from r2 up. r18
  // counts the columns that are left, and r16 the products in this one.
  auto Columns = [](StringRef FourthByte) {
    return parse(function(
        "f",
        "[r24]:u8n = [r22]:u8n * [r20]:u8n, length r18, scratch 0xffffffff",
        ("clr r6|clr r7|movw r2,r6|movw r4,r6|movw r16,r6|movw r28,r24|"
         "1:subi r16,-1|sbci r17,-1|movw r24,r16|movw r26,r22|movw r30,r20|"
         "add r30,r16|adc r31,r17|"
         "2:ld r0,X+|ld r1,-Z|mul r0,r1|add r2,r0|adc r3,r1|adc r4,r6|" +
         FourthByte +
         "|sbiw r24,1|brne 2b|st Y+,r2|mov r2,r3|mov r3,r4|mov r4,r5|clr r5|"
         "subi r18,1|sbci r19,0|brne 1b|ret")
            .str()));
  };
  EXPECT_EQ(messageOf(prove(*Columns("adc r5,r6"), 512)), "");
  EXPECT_EQ(messageOf(prove(*Columns(""), 260)), "");
  EXPECT_TRUE(failsWith(prove(*Columns(""), 264), "carry"));
}

TEST(Prover, ChecksArgumentsOfCalls) {
  auto Caller = [](StringRef Spec, const std::string &Before) {
    return judge(*parse(
        function("f", Spec, Before + "|ldi r19,0|call rows|ret") + rowLoop()));
  };
  StringRef Spec = "[r24]:u64 = [r22]:u32 * [r20]:u32";
  EXPECT_EQ(messageOf(Caller(Spec, "ldi r18,4")), "");
  EXPECT_TRUE(failsWith(Caller(Spec, "ldi r18,5"), "reads byte 4"));
  EXPECT_TRUE(failsWith(Caller(Spec, "ldi r18,3"), "byte 6 of the result"));
  EXPECT_TRUE(failsWith(Caller(Spec, "nop"), "not a constant"));
  EXPECT_TRUE(failsWith(Caller(Spec, "ldi r18,4|movw r22,r20"), "not proved"));
  EXPECT_TRUE(failsWith(Caller(Spec, "ldi r18,4|movw r22,r24"), "overlap"));
  EXPECT_TRUE(failsWith(Caller(Spec, "ldi r18,4|inc r1"), "r1 to be zero"));
  EXPECT_TRUE(
      failsWith(Caller(Spec.str() + ", overlap", "ldi r18,4"), "overlap"));
}

/// Karatsuba on halves of \p K bytes: a square whose three parts are calls.
static std::string squareOverCalls(unsigned K) {
  // The frame holds d = |lo - hi| from 1, d^2 from K + 1, and a copy of the
  // middle of the result from 3K + 1. r2 points to the result, r4 to a.
  std::string Code = "push r2|push r3|push r4|push r5|push r28|push r29|movw "
                     "r2,r24|movw r4,r22|";
  auto Point = [&](unsigned To, unsigned From, int Offset) {
    Code += formatv("movw r{0},r{1}|subi r{0},{2}|sbci r{3},{4}|", To, From,
                    -Offset & 255, To + 1, -Offset >> 8 & 255);
  };
  auto Frame = [&](int Bytes) {
    Code += "in r28,0x3d|in r29,0x3e|";
    Point(28, 28, Bytes);
    Code += "in r0,0x3f|cli|out 0x3e,r29|out 0x3f,r0|out 0x3d,r28|";
  };
  auto Repeat = [&](unsigned Count, StringRef Body) {
    Code += formatv(
        "ldi r18,{0}|ldi r19,{1}|1:{2}|dec r18|brne 1b|dec r19|brne 1b|",
        Count % 256, (Count + 255) / 256, Body);
  };
  auto Square = [&](unsigned To, int ToOffset, unsigned From, int FromOffset) {
    Point(24, To, ToOffset);
    Point(22, From, FromOffset);
    Code += formatv("movw r20,r22|ldi r18,{0}|ldi r19,{1}|call rows|", K % 256,
                    K / 256);
  };
  auto Row = [&](int From, int To, StringRef Op) {
    Point(26, 28, From);
    Point(30, 2, To);
    Code += "clc|";
    Repeat(2 * K, ("ld r0,Z|ld r20,X+|" + Op + " r0,r20|st Z+,r0").str());
    Repeat(K, ("ld r0,Z|" + Op + " r0,r1|st Z+,r0").str());
  };
  int H = K;
  Frame(-7 * H);
  Point(26, 4, 0);
  Point(30, 4, H);
  Code += "adiw r28,1|clc|";
  Repeat(K, "ld r0,X+|ld r20,Z+|sbc r0,r20|st Y+,r0");
  Code += "sbc r21,r21|in r28,0x3d|in r29,0x3e|";
  std::string Low = formatv("[1..{0}]", K),
              High = formatv("[{0}..{1}]", K + 1, 2 * K),
              Raw = formatv("[1001..{0}]", 1000 + K),
              Abs = formatv("[2001..{0}]", 2000 + K);
  std::string AtD = formatv(" = [sp-{0}]|", 7 * K + 5);
  Code += formatv(";@ bind [1..{0}] = [r22]|;@ bind [999] = r21|;@ bind {1}{2}",
                  2 * K, Raw, AtD);
  Point(30, 28, 1);
  Code += "clc|";
  Repeat(K, "ld r0,Z|eor r0,r21|sbc r0,r21|st Z+,r0");
  Code += formatv(
      ";@ bind {3}{5};@ claim {3} = {0} - {1} - 2*top[999]*{0} + 2*top[999]*{1}"
      " = {2} - 2*top[999]*{2} + 256^{4}*top[999]|",
      Low, High, Raw, Abs, K, AtD);
  Square(28, H + 1, 28, 1);
  Square(2, 0, 4, 0);
  Square(2, 2 * H, 4, H);
  Point(26, 2, 0);
  Point(30, 28, 3 * H + 1);
  Repeat(4 * K, "ld r0,X+|st Z+,r0");
  Row(3 * H + 1, H, "adc");
  Row(5 * H + 1, H, "adc");
  Row(H + 1, H, "sbc");
  Frame(7 * H);
  return function(
      "f",
      formatv("[r24]:u{0} = [r22]:u{1} * [r22]:u{1}", 32 * K, 16 * K).str(),
      Code + "pop r29|pop r28|pop r5|pop r4|pop r3|pop r2|ret");
}

TEST(Prover, ProvesKaratsubaOverCalls) {
  for (unsigned K : {3, 256})
    EXPECT_EQ(messageOf(judge(*parse(squareOverCalls(K) + rowLoop()))), "");
}
