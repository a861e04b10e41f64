// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernel/KernelFile.h"
#include "Inputs/Errors.h"
#include "Kernel/HintText.h"

#include "llvm/Support/raw_ostream.h"

using namespace karat;
using namespace llvm;

static Expected<KernelFile> readBody(const Twine &Body) {
  return readKernelFile((";@ karat-kernel 1\n;@ core classic\n"
                         ";@ contract r24:u8 = r24:u8\nf:\n" +
                         Body)
                            .str(),
                        "f.S");
}

static std::string normalized(const Twine &Body) {
  Expected<KernelFile> File = readBody(Body);
  if (!File)
    return messageOf(File);
  std::string Text;
  raw_string_ostream OS(Text);
  writeKernelBody(OS, *File->Main, {"callee"});
  return Text;
}

TEST(KernelFile, ReadsWhatAnAssemblerReads) {
  EXPECT_EQ(normalized("  LDD\tR2 , y + 0x10 ; it's a load\r\n"),
            "ldd r2, Y+16\n");
  EXPECT_EQ(normalized("ldi r16, 010 // octal\nsubi r16,-1\nser r17"),
            "ldi r16, 8\nsubi r16, 255\nldi r17, 255\n");
  EXPECT_EQ(normalized("tst r3\neor r3, r3\nst -x, r1"),
            "and r3, r3\nclr r3\nst -X, r1\n");
  EXPECT_EQ(normalized("/* nop\nnop */ ret /* ; */"), "ret\n");
  EXPECT_EQ(normalized("7: brne 7b\nbrlo 7f\n7: rcall a\na: ret"),
            "1:\nbrne 1b\nbrcs 4f\n4:\nrcall 6f\n6:\nret\n");
}

TEST(KernelFile, RefusesWhatCouldHideOrAddCode) {
  for (const char *Line : {"nop ; \\",
                           "nop ; /*",
                           "nop $ inc r2",
                           ".word 0",
                           ".byte 1",
                           ".rept 2",
                           "#define nop ret",
                           ".section .data",
                           ".text",
                           ".org 64",
                           ".p2align 4",
                           "ldi r16, 1+1",
                           "rjmp .+2",
                           "rjmp f",
                           "call f",
                           "call memcpy",
                           "nop\rnop",
                           "AVR: nop",
                           "f: nop",
                           ".global g\ng: nop",
                           "lpm",
                           "ld r0, X+1",
                           "add r0",
                           "add r0, r32",
                           "std Z+, r0",
                           "ldd r24, Z+",
                           "ldd r24, Z",
                           "ld r0, Y+1",
                           "std -Z, r0",
                           "nop ; _Pragma(\"x\") inc r24",
                           "nop ; __INT8_C (",
                           "__FLASH: nop",
                           "ldi r16, 0o7",
                           "nop r0",
                           ";@ claim [1]",
                           ";@ timing soon",
                           ";@ core xt"})
    EXPECT_TRUE(failsWith(readBody(Twine(Line) + "\nret\n"), "f.S:5: "))
        << Line;
}

TEST(KernelFile, ChecksItsVersion) {
  EXPECT_TRUE(
      failsWith(readKernelFile(";@ karat-kernel 2\n", "f.S"), "format 2"));
  EXPECT_TRUE(
      failsWith(readKernelFile("f: ret\n", "f.S"), "not a kernel file"));
  EXPECT_TRUE(failsWith(readKernelFile("", "f.S"), "not a kernel file"));
  EXPECT_TRUE(failsWith(readBody(""), "no code"));
}

TEST(KernelFile, WritesEachCalleeOnce) {
  Expected<KernelFile> First = readBody(
      "call g\nrcall h\nret\n;@ contract r24:u8 = r24:u8\ng: call h\nret\n"
      ";@ contract [r24]:u8n = [r22]:u8n, length r18\nh: ret\n");
  ASSERT_EQ(messageOf(First), "");
  std::string Text;
  raw_string_ostream OS(Text);
  writeKernelFile(OS, *First->Main, "name", "atmega328p");
  Expected<KernelFile> Second = readKernelFile(Text, "f.S");
  ASSERT_EQ(messageOf(Second), "");
  EXPECT_EQ(Second->Name, "name");
  EXPECT_EQ(Second->Device, "atmega328p");
  const auto &Callees = Second->Main->Callees;
  ASSERT_EQ(Callees.size(), 2U);
  EXPECT_EQ(Callees[0]->Callees[0], Callees[1]);
  EXPECT_EQ(Callees[1]->Spec.str(), "[r24]:u8n = [r22]:u8n, length r18");
}

TEST(KernelFile, HintsKeepTheirText) {
  for (StringRef Text :
       {"bind [1..4] = r2", "bind [5..8] = [r22+4]", "bind [9] = [sp-3]",
        "remainder [0,1..2,7]",
        "claim [3..4] = [1] * [2] - 2 * 256^4 * top[9] * [1] + 1 = - [3]"}) {
    Expected<Hint> H = parseHint(Text.upper());
    ASSERT_EQ(messageOf(H), "");
    std::string Printed;
    raw_string_ostream OS(Printed);
    printHint(OS, *H);
    EXPECT_EQ(Printed, Text);
  }
}
