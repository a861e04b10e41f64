// What the analysis says of more unusual loops, and why it refuses others.
//
// RUN: %stock-cc -O2 -fno-discard-value-names -S -emit-llvm %s -o - | \
// RUN:   %karat-opt -passes='print<karat-loops>' -disable-output | FileCheck %s

#include "harness.h"

#define ROWS(N, EACH_ROW, EACH_SUM)                                            \
  for (int i = 0; i < 2 * N; i++)                                              \
    r[i] = 0;                                                                  \
  for (int i = 0; i < N; i++) {                                                \
    u16 sum = 0;                                                               \
    EACH_ROW;                                                                  \
    for (int j = 0; j < N; j++, sum >>= 8) {                                   \
      sum += (u16)a[i] * b[j] + r[i + j];                                      \
      EACH_SUM;                                                                \
      r[i + j] = sum;                                                          \
    }                                                                          \
    r[i + N] = sum;                                                            \
  }

// CHECK-LABEL: 'apart'
// CHECK-NEXT: loop: proved
// CHECK-NEXT: u512 = u256 * u256; outputs 1, {{.*}} overlap tests 0
void apart(u8 *restrict r, const u8 *a, const u8 *b) { ROWS(32, , ) }

// CHECK-LABEL: 'any_length'
// CHECK-NEXT: loop: proved
// CHECK-NEXT: every length from 8 to 1023, such as u144 = u72 * u72; {{.*}} overlap tests 2
void any_length(u8 *r, const u8 *a, const u8 *b, int n) { ROWS(n, , ) }

// CHECK-LABEL: 'up_to_a_length'
// CHECK-NEXT: loop: proved
// CHECK-NEXT: every length from 8 to 40,
void up_to_a_length(u8 *r, const u8 *a, const u8 *b, int n) {
  ROWS(n, if (i > 40) break;, )
}

// CHECK-LABEL: 'likely_lengths'
// CHECK-NEXT: loop: proved
// CHECK-NEXT: no induction: what it writes depends on the data
// CHECK-NEXT: %n = 8: u128 = u64 * u64; {{.*}} overlap tests 2
// CHECK: %n = 32: u512 = u256 * u256
void likely_lengths(u8 *r, const u8 *a, const u8 *b, int n) {
  ROWS(n, if (!a[i]) continue;, )
}

// CHECK-LABEL: 'within_a_loop'
// CHECK: loop: proved
// CHECK-NEXT: u256 = u128 * u128;
void within_a_loop(u32 *restrict r, const u32 *a, const u32 *b, int count) {
  for (; count--; r += 8, a += 4) {
    for (int i = 0; i < 8; i++)
      r[i] = 0;
    for (int i = 0; i < 4; i++) {
      u64 sum = 0;
      for (int j = 0; j < 4; j++, sum >>= 32)
        r[i + j] = sum += (u64)a[i] * b[j] + r[i + j];
      r[i + 4] = sum;
    }
  }
}

// The outer loop runs once for the first length that is tried.
// CHECK-LABEL: 'repeated'
// CHECK-NEXT: refused: it repeats one operation, instead of running over the limbs of a number
// CHECK-NEXT: loop: proved
// CHECK-NEXT: u256 = u128 * u128;
void repeated(u8 *r, const u8 *a, const u8 *b, u8 n) {
  for (int k = n / 16 + 1; k; k--, r += 32) {
    ROWS(16, , )
  }
}

// CHECK-LABEL: 'widened'
// CHECK-NEXT: straight line: proved
// CHECK-NEXT: u64 = u32 * u32; outputs 0, values 1
u64 widened(u32 x, u32 y) {
  u32 x0 = (u16)x, x1 = x >> 16, y0 = (u16)y, y1 = y >> 16;
  return x0 * y0 + ((u64)(x0 * y1) << 16) + ((u64)(x1 * y0) << 16) +
         ((u64)(x1 * y1) << 32);
}

// No sample shows this fault: it takes the proof.
// CHECK-LABEL: 'rare_fault'
// CHECK-NEXT: refused: it looks like u256 = u128 * u128, but the proof fails
void rare_fault(u8 *r, const u8 *a, const u8 *b) {
  ROWS(16, , sum += sum == 0x1234 && a[0] == 0x56)
}

// CHECK-LABEL: 'lost_bit'
// CHECK-NEXT: refused: it looks like u128 * u128, but only {{[0-9]+}} bytes
void lost_bit(u8 *r, const u8 *a, const u8 *b) { ROWS(16, , sum &= 0x7fff) }

// CHECK-LABEL: 'skips_zeros'
// CHECK-NEXT: loop: proved
// CHECK-NEXT: u256 = u128 * u128; outputs 1, values 0, other words 0
void skips_zeros(u8 *r, const u8 *a, const u8 *b) {
  ROWS(16, if (!a[i]) continue, )
}

// CHECK-LABEL: 'skips_ones'
// CHECK-NEXT: refused: what it {{reads|writes}} depends on the data
void skips_ones(u8 *r, const u8 *a, const u8 *b) {
  ROWS(16, if (a[i] < 2) continue, )
}

// CHECK-LABEL: 'ends_early'
// CHECK-NEXT: refused: a branch depends on the data
void ends_early(u8 *r, const u8 *a, const u8 *b) {
  ROWS(16, if (!a[i]) break, )
}

// CHECK-LABEL: 'calls'
// CHECK-NEXT: refused: it calls feed_watchdog
void feed_watchdog(void);
void calls(u8 *r, const u8 *a, const u8 *b) { ROWS(16, feed_watchdog(), ) }

// CHECK-LABEL: 'is_volatile'
// CHECK-NEXT: refused: it has a volatile or atomic access
void is_volatile(u8 *r, const volatile u8 *a, const u8 *b) { ROWS(16, , ) }

// CHECK-LABEL: 'in_flash'
// CHECK-NEXT: refused: it reads flash
void in_flash(u8 *r, const __flash u8 *a, const u8 *b) { ROWS(16, , ) }

// CHECK-LABEL: 'too_long'
// CHECK-NEXT: refused: it has more rounds than the analysis follows
void too_long(u8 *r, const u8 *a, const u8 *b) { ROWS(400, , ) }

// A glance is enough for this one.
// CHECK-LABEL: 'filter'
// CHECK-NOT: loop:
void filter(u8 *r, const u8 *a, const u8 *b) {
  for (int i = 0; i < 100; i++) {
    u32 sum = 0;
    for (int j = 0; j < 32; j++)
      sum += (u32)a[i + j] * b[j];
    r[i] = sum >> 16;
  }
}
