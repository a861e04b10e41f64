// Products of 128 bits whose halves are both used, and products that are
// subtracted.
// RUN: %at-each-level %s
// RUN: %same-as-host %s -O2 -Rpass=karat 2>&1 | FileCheck %s
// RUN: karat run --time=fold,take %t.elf 2>&1 | FileCheck %s --check-prefix=TIME
// TIME: fold: 377 cycles
// TIME: take: 87 cycles
#include "harness.h"

// CHECK: u128 = u64 * u64: {{.*}}inline
NOINLINE u64 fold(u64 a, u64 b) {
  u128 p = (u128)a * b;
  return p ^ p >> 64;
}
NOINLINE u8 overflows(s64 a, s64 b) {
  s64 r;
  return __builtin_mul_overflow(a, b, &r);
}
NOINLINE u64 take(u64 c, u32 a, u32 b) { return c - (u64)a * b; }
NOINLINE u64 take_signed(u64 c, s32 a, s16 b) { return c - (s64)a * b; }
NOINLINE u32 take_constant(u64 c, s32 a) {
  return (c - (s64)a * 0x10001) >> 32;
}

// CHECK: u8 = u8 * 0x1d:
// CHECK-NOT: u8 = u8 * 0xd0:
NOINLINE u8 rotated(u8 a) {
  u8 p = a * 29;
  return p << 4 | p >> 4;
}

int main(void) {
  for (u8 i = 0; i < 200; i++) {
    u64 a = draw64(), b = draw64();
    note64(fold(a, b)), note64(overflows(a, (s64)b >> i % 64));
    note64(take(a, b, b >> 32)), note64(take_signed(a, b, b >> 32));
    note64(take_constant(a, b)), note64(rotated(a));
  }
  report("double");
  return 0;
}
