// Sums that share many factors read them from a table in the frame, if size
// matters or Y has to stay where it is.
// RUN: %karat-cc -Os -S -emit-llvm -fno-discard-value-names %s -o - \
// RUN:   | FileCheck %s
// RUN: %karat-cc -O1 -emit-llvm -S -fno-discard-value-names %s -o - | FileCheck %s
// RUN: %same-as-host %s -O1
// RUN: %same-as-host %s -O2
// RUN: %same-as-host %s -Oz -g -mmcu=atmega88
// CHECK-LABEL: @convolve(
// CHECK: %karat.factors = alloca [{{[0-9]+}} x i8]
// CHECK-COUNT-30: asm "{{.*}}movw r30, r6{{.*}}call
//
// Otherwise Y follows the reloads, with no detour for each.
// RUN: %karat-cc -O2 -S %s -o - | FileCheck %s --check-prefix=SLIDES
// SLIDES-LABEL: convolve:
// SLIDES: call __karat
// SLIDES-NOT: in r0, 63{{[[:space:]]+}}adiw r28, {{[0-9]+[[:space:]]+}}ldd
// SLIDES: adiw r28
// SLIDES-NOT: in r0, 63{{[[:space:]]+}}adiw r28, {{[0-9]+[[:space:]]+}}ldd
// SLIDES-LABEL: main:
#include "harness.h"

#define TERM(k, i) +(u64)((s64)a##i * b[(k + i) & 7])
#define SUM(k)                                                                 \
  (TERM(k, 0) TERM(k, 1) TERM(k, 2) TERM(k, 3) TERM(k, 4) TERM(k, 5)           \
       TERM(k, 6) TERM(k, 7))

// The a's live through the loop, the b's within one turn of it.
NOINLINE void convolve(u64 *restrict r, const s32 *a, const s32 *b, u8 turns) {
  s32 a0 = a[0], a1 = a[1], a2 = a[2], a3 = a[3];
  s32 a4 = a[4], a5 = a[5], a6 = a[6], a7 = a[7];
  for (; turns; turns--, b += 8, r += 4) {
    r[0] = SUM(0);
    r[1] = SUM(1) + (r[0] >> 26);
    r[2] = SUM(2) >> 8;
    r[3] = SUM(3) - (u64)((s64)a0 * a0);
    a3 ^= (s32)r[3];
  }
}

int main(void) {
  s32 a[8], b[16];
  u64 r[8] = {0};
  for (u8 i = 0; i < 30; i++) {
    draw(a, sizeof a);
    draw(b, sizeof b);
    convolve(r, a, b, 1 + (i & 1));
    note(r, sizeof r);
  }
  report("sums");
  return 0;
}
