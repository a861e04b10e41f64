// Under -flto, a product joins its reduction from another file.
// RUN: karat-cc -mmcu=atmega1284p -Os -flto %includes -DREDUCTION -c %s -o %t.reduce.o
// RUN: karat-cc -mmcu=atmega1284p -Os -flto %includes -c %s -o %t.main.o
// RUN: karat-cc -mmcu=atmega1284p -Os -flto %includes --karat-report %t.reduce.o %t.main.o \
// RUN:   %S/../Inputs/harness.c -o %t.elf 2>&1 | FileCheck %s
// CHECK: u16 = {{.*}}s16 * 0xd01 + {{.*}} >> 16: {{.*}}inline
// RUN: %host-cc -DREDUCTION -c %s -o %t.host.o
// RUN: %host-cc %s %t.host.o %S/../Inputs/harness.c -o %t.host
// RUN: %t.host > %t.expected
// RUN: karat run %t.elf | diff %t.expected -
//
// A linker that karat-cc has not set up cannot do that, so nothing waits for it.
// RUN: %karat-cc -Os -flto -DREDUCTION -Rpass=karat -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=EARLY
// EARLY: 0xd01
#include "harness.h"

s16 reduce(s32 p);

#ifdef REDUCTION
s16 reduce(s32 p) {
  return (p - (s32)(s16)(u16)((u16)p * 62209u) * 3329) >> 16;
}
#else
int main(void) {
  for (u8 i = 0; i < 100; i++) {
    u64 x = draw64();
    note64(reduce((s32)(s16)x * (s16)(x >> 16)));
  }
  report("reduced");
  return 0;
}
#endif
