// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// avr-gcc's built-in functions. <avr/builtins.h> declares them again, so they
// cannot be macros. Nor can this text use any, since it also precedes files
// that are preprocessed already.

#include "Dialect/Dialect.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

static std::string define(StringRef Result, StringRef Name,
                          StringRef Parameters, const std::string &Body) {
  return formatv("static __inline__ __attribute__((__always_inline__)) {0} "
                 "__builtin_avr_{1}({2}) {{ {3} }\n",
                 Result, Name, Parameters, Body);
}

static std::string instruction(StringRef Name) {
  return define(
      "void", Name, "void",
      formatv(R"(__asm__ __volatile__("{0}" : : : "memory");)", Name));
}

static std::string fraction(StringRef Result, StringRef Name,
                            StringRef Parameters) {
  return define(Result, Name, Parameters,
                formatv(R"({0} __r; __asm__("{1} %1, %2\nmovw %0, r0\nclr r1")"
                        R"(: "=r"(__r) : "a"(__a), "a"(__b)); return __r;)",
                        Result, Name));
}

std::string karat::builtinDeclarations(bool CPlusPlus) {
  // CodeGen/DelayCycles.cpp expands this one. Without `nomerge`, two constant
  // delays could become one delay by a variable.
  std::string Text = "void __builtin_avr_delay_cycles(unsigned long) "
                     "__attribute__((__nomerge__, __nothrow__));\n";
  for (StringRef Name : {"nop", "sei", "cli", "sleep", "wdr"})
    Text += instruction(Name);
  Text += fraction("unsigned", "fmul", "unsigned char __a, unsigned char __b");
  Text += fraction("int", "fmuls", "char __a, char __b");
  Text += fraction("int", "fmulsu", "char __a, unsigned char __b");
  Text += define("unsigned char", "swap", "unsigned char __a",
                 "return __builtin_rotateleft8(__a, 4);");
  if (CPlusPlus)
    Text = "extern \"C\" {\n" + Text + "}\n";
  // The line markers make it a system header, which gets no warnings.
  return "# 1 \"<built-in>\" 3\n" + Text + "# 1 \"<built-in>\"\n";
}
