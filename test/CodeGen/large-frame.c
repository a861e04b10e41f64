// Stock clang saves SREG in r0 to reach past Y+62, also between a `mul` and the
// instruction that fetches its result.
// RUN: %same-as-host %s -O2
// RUN: %same-as-host %s -Oz
//
// With no flash for kernels the products stay the back end's, and are repaired.
// DEFINE: %{stay} = -Xclang -mllvm -Xclang -karat-flash-budget=0
// RUN: %same-as-host %s -O2 %{stay}
// RUN: %same-as-host %s -Oz %{stay}
// RUN: %karat-cc -O2 %{stay} -S %s -o - | FileCheck %s
// CHECK: call draw
// CHECK-NOT: in r0, 63
// CHECK: add {{r[0-9]+}}, r0
// CHECK-NOT: in r0, 63
// CHECK: eor
#include "harness.h"

NOINLINE u16 beside_a_large_frame(u8 a, u8 b, u16 c) {
  u8 large[100];
  draw(large, sizeof large);
  u8 low = a * b;
  u16 wide = 1u * c * large[70];
  return (u8)(low + large[90]) ^ wide;
}

int main(void) {
  for (u8 i = 0; i < 50; i++) {
    u64 x = draw64();
    note64(beside_a_large_frame(x, x >> 8, x >> 16));
  }
  report("frame");
  return 0;
}
