// A nest that is left alone gets one remark, however often it is copied.
//
// RUN: %karat-cc -O2 -mmcu=atmega328p -c %s -o %t.o -Rpass-missed=karat \
// RUN:   -fno-caret-diagnostics 2>&1 | grep 'limb' | \
// RUN:   FileCheck %s --implicit-check-not=remark:
// RUN: %same-as-host %s -O2 -mmcu=atmega328p

#include "harness.h"

static inline __attribute__((always_inline)) void lossy(u16 *r, const u16 *a,
                                                        const u16 *b) {
  for (int i = 0; i < 20; i++) {
    u32 sum = 0;
    for (int j = 0; j < 20; j++, sum >>= 16)
      r[i + j] = (sum += (u32)a[i] * b[j] + r[i + j]) | 1;
  }
}

// CHECK-DAG: remark: limb loop left alone: it looks like u320 * u320, {{.*}}; karat_mul,
NOINLINE void twice(u16 *r, const u16 *a, const u16 *b) {
  lossy(r, a, b);
  note(r, 2);
  lossy(r, b, b + 20);
}
NOINLINE void again(u16 *r, const u16 *a, const u16 *b) { lossy(r, a, b); }

// CHECK-DAG: remark: limb loop left alone: {{.*}} bytes of stack, too much for this device; karat_montred
NOINLINE u16 reduce(u16 *t, const u16 *m, u16 inverse) {
  u16 top = 0;
  for (int i = 0; i < 40; i++) {
    u16 q = 1u * t[i] * inverse;
    u32 sum = 0;
    for (int j = 0; j < 40; j++, sum >>= 16)
      t[i + j] = sum += (u32)q * m[j] + t[i + j];
    t[i + 40] = sum += (u32)t[i + 40] + top;
    top = sum >> 16;
  }
  return top;
}

int main(void) {
  static u16 r[80], a[40], b[40];
  draw(r, sizeof r), draw(a, sizeof a), draw(b, sizeof b);
  twice(r, a, b), again(r, b, a);
  note64(reduce(r, a, b[0]));
  note(r, sizeof r);
  report("left alone");
  return 0;
}
