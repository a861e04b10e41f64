// Faults of the back end that any change to a function can bring out.
// RUN: %karat-cc -O0 -S %s -o - | FileCheck %s --check-prefix=O0
// RUN: %karat-cc -O2 -S %s -o - | FileCheck %s
// RUN: %same-as-host %s -O0
// RUN: %same-as-host %s -O2
// RUN: %same-as-host %s -Oz -g
#include "harness.h"

// The sign is `sbc x, x` of an undefined x.
// O0-LABEL: extend:
// O0: sbc [[X:r[0-9]+]], [[X]]
NOINLINE s64 extend(s32 a) { return a; }

// CHECK-LABEL: constant_top:
// CHECK-NOT: sbci
// CHECK: ret
NOINLINE u8 constant_top(u64 a, u32 b) { return (a + b) >> 32; }

// CHECK-LABEL: constant_bottom:
// CHECK-NOT: subi
// CHECK: ret
NOINLINE u128 constant_bottom(u128 a) { return a - 19; }

// Both parts of a subtraction stay.
// CHECK-LABEL: borrow:
// CHECK: subi
// CHECK: sbci
NOINLINE u32 borrow(u32 a) { return a + 0x12345678; }

int main(void) {
  for (u8 i = 0; i < 50; i++) {
    u64 a = draw64(), b = draw64();
    u128 c = constant_bottom((u128)a << 64 | b);
    note(&c, sizeof c);
    note64(extend(a));
    note64(constant_top(a, b));
    note64(borrow(a));
  }
  report("repairs");
  return 0;
}
