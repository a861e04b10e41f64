// At -Os a division by a constant becomes a product where that pays for its
// flash, which depends on whether the helper is needed anyway.
// RUN: %same-as-host %s -Os
// RUN: karat run --time=seconds %t.elf 2>&1 | FileCheck %s --check-prefix=FAST
// RUN: not grep -q __udivmodsi4 %t.elf
// FAST: seconds: 93 cycles

// RUN: %karat-cc -Os -DVARIABLE -Rpass-missed=karat -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %karat-cc -Oz -Rpass-missed=karat -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: division by a constant left alone: libgcc's loop is smaller
#include "harness.h"

NOINLINE u32 seconds(u32 ms) { return ms / 1000; }
#ifdef VARIABLE
u32 ratio(u32 a, u32 b) { return a / b; }
#endif

int main(void) {
  for (u8 i = 0; i < 200; i++)
    note64(seconds(draw64()));
  report("seconds");
  return 0;
}
