// A nest may run to end pointers. An end that is on the wrong side of its
// start, or between two limbs, keeps the loop.
//
// RUN: %same-as-host %s -O2 -Rpass=karat 2>%t.remarks
// RUN: FileCheck %s --check-prefixes=CHECK,SPEED <%t.remarks
// RUN: %same-as-host %s -Os -g -Rpass=karat 2>%t.remarks
// RUN: FileCheck %s <%t.remarks

#include "harness.h"
#include <string.h>

typedef u16 __attribute__((aligned(1), may_alias)) limb;

// CHECK-DAG: columns.c:{{.*}} product of run-time length: {{.*}} is from 6 to 511
#line 1 "columns.c"
NOINLINE void columns(limb *r, const limb *a, const limb *end, const limb *b) {
  const int n = end - a;
  u64 sum = 0;
  for (int k = 0; k < 2 * n; k++) {
    for (int j = k < n ? 0 : k - n + 1; j <= k && j < n; j++)
      sum += (u32)a[j] * b[k - j];
    r[k] = sum, sum >>= 16;
  }
}

// CHECK-DAG: rows.c:{{.*}} product of run-time length: {{.*}} is from 6 to 255
#line 1 "rows.c"
NOINLINE void rows(limb *r, const limb *a, const limb *a_end, const limb *b,
                   const limb *b_end) {
  for (; a < a_end; a++, r++) {
    limb *to = r;
    u32 sum = 0;
    for (const limb *from = b; from < b_end; from++, to++, sum >>= 16)
      *to = sum += (u32)*a * *from + *to;
    *to = sum;
  }
}

// CHECK-DAG: reduce.c:{{.*}} Montgomery reduction{{.*}} is from 8 to
#line 1 "reduce.c"
NOINLINE u8 reduce(u8 *r, const u8 *m, const u8 *end, u8 inverse) {
  u8 top = 0;
  for (const u8 *round = m; round != end; round++, r++) {
    u8 *to = r;
    const u8 q = *r * inverse;
    u16 sum = 0;
    for (const u8 *from = m; from != end; from++, to++, sum >>= 8)
      *to = sum += (u16)q * *from + *to;
    *to = sum += *to + top;
    top = sum >> 8;
  }
  return top;
}

// SPEED-DAG: down.c:{{.*}} (big-endian){{.*}} if its length is 13
#line 1 "down.c"
NOINLINE void down(u8 *r, const u8 *first, const u8 *a, const u8 *b) {
  memset(r, 0, 13);
  for (; a != first; r++) {
    const u8 factor = *--a;
    u16 sum = 0;
    for (int j = 0; j < 13; j++, sum >>= 8)
      r[j] = sum += (u16)factor * b[j] + r[j];
    r[13] = sum;
  }
}

// The limit of one number is the start of the other, and is read through.
#line 1 "adjacent.c"
NOINLINE void adjacent(u8 *r, const u8 *a, const u8 *b) {
  memset(r, 0, 6);
  for (; a != b; a++, r++) {
    u16 sum = 0;
    for (int j = 0; j < 6; j++, sum >>= 8)
      r[j] = sum += (u16)*a * b[j] + r[j];
    r[6] = sum;
  }
}

static u8 r[170], a[90], b[90];

int main(void) {
  for (u8 n = 0; n <= 40; n++) {
    draw(r, sizeof r), draw(a, sizeof a), draw(b, sizeof b);
    limb *to = (limb *)(n % 7 ? r : b);
    if (n <= 21)
      columns(to, (limb *)a, (limb *)a + n, (limb *)b);
    note(r, sizeof r), note(b, sizeof b);
    for (u8 odd = 0; odd < 4; odd++) {
      rows((limb *)r, (limb *)a, (limb *)(a + 2 * n + odd % 2), (limb *)b,
           (limb *)(b + 2 * n + odd / 2));
      note(r, sizeof r);
    }
    rows((limb *)r, (limb *)a + n, (limb *)a, (limb *)b + n, (limb *)b);
    note(r, sizeof r);

    a[0] |= 1;
    u8 inverse = a[0];
    for (u8 round = 0; round < 2; round++)
      inverse *= 2 - a[0] * inverse;
    note64(reduce(r, a, a + n, -inverse)), note(r, sizeof r);
    down(r, a, a + 13, b), note(r, sizeof r);
    down(r, a, a + n, b), note(r, sizeof r);
    adjacent(r, a, a + n), note(r, sizeof r);
    report("ends");
  }
  return 0;
}
