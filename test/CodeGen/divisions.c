// Unsigned divisions of 32 bits by a variable, for each length of both numbers.
// RUN: env LEVELS="-O2 -O2,-flto -Os" %at-each-level %s
// RUN: env LEVELS=-O2 %at-each-level %s -mmcu=atmega2560
// RUN: karat-cc -mmcu=atmega1284p -O2 %includes %s %S/../Inputs/harness.c -o %t.elf
// RUN: karat run --time=both %t.elf 2>&1 | FileCheck %s
// CHECK: both: {{[0-9]+}} to {{4[0-9][0-9]}} cycles
#include "harness.h"

NOINLINE u32 both(u32 a, u32 b) { return a / b ^ a % b; }
NOINLINE u32 quotient(u32 a, u32 b) { return a / b; }
NOINLINE u32 nested(u32 a, u32 b, u32 c) { return a / b % c + b % c; }

int main(void) {
  note64(both(0xffffffff, 1));
  for (int i = 0; i < 2048; i++) {
    u32 a = (u32)draw64() >> (i & 3) * 8, b = (u32)draw64() >> (i >> 2 & 31);
    b += !b;
    note64(both(a, b));
    note64(quotient(b, b - (b > 1)));
    note64(nested(~a, b, a | 1));
  }
  report("divisions");
  return 0;
}
