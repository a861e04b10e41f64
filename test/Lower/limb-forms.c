// Every form of multiplication over limbs that is recognized gives what the
// host gives, with its memory apart and with it overlapping.
//
// RUN: %same-as-host %s -O2 -Rpass=karat 2>%t.remarks
// RUN: grep 'remark: limb' %t.remarks | FileCheck %s
// RUN: %same-as-host %s -Os -g
// RUN: %same-as-host %s -Oz

#include "harness.h"
#include <string.h>

// Limbs are read at any address, and through any type.
typedef u16 __attribute__((aligned(1), may_alias)) w16;
typedef u32 __attribute__((aligned(1), may_alias)) w32;
typedef u64 __attribute__((aligned(1), may_alias)) w64;

enum { N = 12 };

// CHECK-DAG: :[[#@LINE+6]]:{{.*}} u192 = u96 * u96:{{.*}}if nothing overlaps
NOINLINE void rows(u8 *r, const u8 *a, const u8 *b) {
  memset(r, 0, 2 * N);
  for (int i = 0; i < N; i++) {
    u16 carry = 0;
    for (int j = 0; j < N; j++) {
      carry += (u16)a[i] * b[j] + r[i + j];
      r[i + j] = carry;
      carry >>= 8;
    }
    r[i + N] = carry;
  }
}

// CHECK-DAG: :[[#@LINE+11]]:{{.*}} u384 = u192 * u192
NOINLINE void peeled_with_pointers(w16 *r, const w16 *a, const w16 *b) {
  u32 carry = 0;
  w16 *to = r;
  for (const w16 *y = b; y != b + N; carry >>= 16)
    *to++ = carry += (u32)*y++ * *a;
  *to = carry;
  for (const w16 *x = a + 1; x < a + N; x++) {
    to = ++r;
    carry = 0;
    for (const w16 *y = b; y != b + N; carry >>= 16) {
      carry += (u32)*y++ * *x + *to;
      *to++ = carry;
    }
    *to = carry;
  }
}

// CHECK-DAG: :[[#@LINE+8]]:{{.*}} u192 = u96 * u96
NOINLINE void unrolled(w32 *r, const w32 *a, const w32 *b) {
  r[0] = r[1] = r[2] = 0;
#pragma unroll
  for (int i = 0; i < 3; i++) {
    u32 carry = 0;
#pragma unroll
    for (int j = 0; j < 3; j++) {
      u64 t = (u64)a[i] * b[j] + r[i + j] + carry;
      r[i + j] = t;
      carry = t >> 32;
    }
    r[i + 3] = carry;
  }
}

// CHECK-DAG: :[[#@LINE+6]]:{{.*}} u192 = u96 * u96
NOINLINE void rows_by_comparison(u8 *r, const u8 *a, const u8 *b) {
  memset(r, 0, N);
  for (int i = 0; i < N; i++) {
    u8 carry = 0;
    for (int j = 0; j < N; j++) {
      u16 p = (u16)a[i] * b[j];
      u8 low = p, high = p >> 8;
      low += carry;
      high += low < carry;
      low += r[i + j];
      if (low < r[i + j])
        high++;
      r[i + j] = low;
      carry = high;
    }
    r[i + N] = carry;
  }
}

// CHECK-DAG: :[[#@LINE+6]]:{{.*}} u192 = u96 * u96
NOINLINE void wide_columns(u8 *r, const u8 *a, const u8 *b) {
  u32 sum = 0;
  for (int k = 0; k < 2 * N; k++, sum >>= 8) {
    for (int i = 0; i < N; i++)
      if (k - i >= 0 && k - i < N)
        sum += (u32)a[i] * b[k - i];
    r[k] = sum;
  }
}

NOINLINE static void accumulate(u16 x, u16 y, u16 *c) {
  u32 p = (u32)x * y;
  u16 low = p, high = p >> 16;
  c[0] += low;
  high += c[0] < low;
  c[1] += high;
  if (c[1] < high)
    c[2]++;
}

// CHECK-DAG: :[[#@LINE+6]]:{{.*}} u192 = u96 * u96
NOINLINE void columns_with_helper(w16 *r, const w16 *a, const w16 *b) {
  enum { L = N / 2 };
  u16 c[3] = {0, 0, 0};
  for (int k = 0; k < 2 * L; k++) {
    for (int i = k < L ? 0 : k - L + 1; i <= k && i < L; i++)
      accumulate(a[i], b[k - i], c);
    r[k] = c[0];
    c[0] = c[1], c[1] = c[2], c[2] = 0;
  }
}

// CHECK-DAG: :[[#@LINE+5]]:{{.*}} u192 = u96 * u96
NOINLINE void carries_last(u8 *r, const u8 *a, const u8 *b) {
  u32 t[2 * N] = {0}, carry = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      t[i + j] += (u32)a[i] * b[j];
  for (int i = 0; i < 2 * N; i++, carry >>= 8)
    r[i] = carry += t[i];
}

// CHECK-DAG: :[[#@LINE+6]]:{{.*}} u192 = u96 (big-endian) *
NOINLINE void big_endian(u8 *r, const u8 *a, const u8 *b) {
  memset(r, 0, 2 * N);
  for (int i = N - 1; i >= 0; i--) {
    u16 carry = 0;
    for (int j = N - 1; j >= 0; j--, carry >>= 8)
      r[i + j + 1] = carry += (u16)a[i] * b[j] + r[i + j + 1];
    r[i] = carry;
  }
}

// CHECK-DAG: :[[#@LINE+5]]:{{.*}} u192 = u96 squared
NOINLINE void square(u8 *r, const u8 *a, const u8 *b) {
  u32 sum = 0;
  for (int k = 0; k < 2 * N; k++, sum >>= 8) {
    for (int i = k < N ? 0 : k - N + 1; i < k - i; i++)
      sum += 2 * (u32)a[i] * a[k - i];
    if (k % 2 == 0)
      sum += (u32)a[k / 2] * a[k / 2];
    r[k] = sum;
  }
}

// CHECK-DAG: :[[#@LINE+6]]:{{.*}} u96 = u96 * u96
NOINLINE void low_half(u8 *r, const u8 *a, const u8 *b) {
  memset(r, 0, N);
  for (int i = 0; i < N; i++) {
    u16 carry = 0;
    for (int j = 0; i + j < N; j++, carry >>= 8)
      r[i + j] = carry += (u16)a[i] * b[j] + r[i + j];
  }
}

// CHECK-DAG: :[[#@LINE+5]]:{{.*}} u192 = u96 * u96 + u96
NOINLINE void plus_addend(u8 *r, const u8 *a, const u8 *b) {
  for (int i = 0; i < N; i++) {
    u16 carry = 0;
    for (int j = 0; j < N; j++, carry >>= 8)
      r[i + j] = carry += (u16)a[i] * b[j] + r[i + j];
    r[i + N] = carry;
  }
}

// CHECK-DAG: :[[#@LINE+6]]:{{.*}} u104 = {{.*}} + u96
NOINLINE u8 one_row(u8 *r, const u8 *a, const u8 *b) {
  u16 carry = 0;
  u8 x = *b;
#pragma nounroll
  for (int j = 0; j < N; j++, carry >>= 8)
    r[j] = carry += (u16)a[j] * x + r[j];
  return carry;
}

// CHECK-DAG: :[[#@LINE+8]]:{{.*}} u136 = u{{40 \* u96|96 \* u40}}
u8 rounds;
NOINLINE u16 other_effects(u8 *r, const u8 *a, const u8 *b) {
  memset(r, 0, 2 * N);
  u16 carry = 0, seen = 0;
  for (int i = 0; i < 5; i++) {
    carry = 0;
    for (int j = 0; j < N; j++, carry >>= 8)
      r[i + j] = carry += (u16)a[i] * b[j] + r[i + j];
    r[i + N] = carry;
    seen += a[i];
    rounds++;
  }
  return seen ^ carry << 8;
}

// CHECK-DAG: :[[#@LINE+3]]:{{.*}} u128 = u64 * u64
NOINLINE void halves(w64 *r, const w64 *a, const w64 *b) {
  u64 x0 = (u32)*a, x1 = *a >> 32, y0 = (u32)*b, y1 = *b >> 32;
  u64 low = x0 * y0, high = x1 * y1, p = x0 * y1, middle = p + x1 * y0;
  if (middle < p)
    high += 1ull << 32;
  u64 sum = low + (middle << 32);
  r[0] = sum, r[1] = high + (middle >> 32) + (sum < low);
}

// CHECK-DAG: :[[#@LINE+3]]:{{.*}} u32 = u32 * u32 >> 32: one
NOINLINE u32 high_half(u32 x, u32 y) {
  u32 x0 = x & 0xffff, x1 = x >> 16, y0 = y & 0xffff, y1 = y >> 16;
  u32 low = x0 * y0, p = x0 * y1, q = x1 * y0;
  u32 t = low + (p << 16), u = t + (q << 16);
  return x1 * y1 + (p >> 16) + (q >> 16) + (t < low) + (u < t);
}

// CHECK-DAG: :[[#@LINE+3]]:{{.*}} u128 = u64 * u64: one
NOINLINE u64 folded(u64 x, u64 y, w64 *high) {
  u64 x0 = (u32)x, x1 = x >> 32, y0 = (u32)y, y1 = y >> 32;
  u64 low = x0 * y0, p = x0 * y1, q = x1 * y0;
  u64 t = low + (p << 32), u = t + (q << 32);
  *high = x1 * y1 + (p >> 32) + (q >> 32) + (t < low) + (u < t);
  return u ^ *high;
}

static inline __attribute__((always_inline)) void
rows_of(w16 *r, const w16 *a, u8 n, const w16 *b, u8 m) {
  for (int i = 0; i < n + m; i++)
    r[i] = 0;
  for (int i = 0; i < n; i++) {
    u32 carry = 0;
    for (int j = 0; j < m; j++, carry >>= 16)
      r[i + j] = carry += (u32)a[i] * b[j] + r[i + j];
    r[i + m] = carry;
  }
}

// CHECK-DAG: product of run-time length: {{.*}} is from 6 to 127
NOINLINE void any_length(w16 *r, const w16 *a, u8 n, const w16 *b, u8 m) {
  rows_of(r, a, n, b, m);
}

// CHECK-DAG: u192 = u96 * u96: {{.*}} if its length is 6 and
// CHECK-DAG: u160 = u80 * u80: {{.*}} if its length is 5 and
NOINLINE static void two_lengths(w16 *r, const w16 *a, const w16 *b, u8 n) {
  rows_of(r, a, n, b, n);
}

// Apart; the factors alike; and the result touching or covering a factor.
static const u8 places[][3] = {{0, 64, 128}, {0, 64, 64},  {64, 64, 0},
                               {24, 0, 48},  {23, 0, 80},  {11, 80, 0},
                               {12, 0, 36},  {0, 23, 100}, {0, 100, 47}};
static u8 memory[200];

#define CHECK_THAT(call)                                                       \
  for (u8 i = 0; i < 36; i++) {                                                \
    const u8 *place = places[i < 9 ? i : 0];                                   \
    void *r = memory + place[0], *a = memory + place[1];                       \
    void *b = memory + place[2];                                               \
    draw(r, 24), draw(a, 32), draw(b, 32);                                     \
    call;                                                                      \
    note(memory, sizeof memory);                                               \
  }                                                                            \
  report(#call)

int main(void) {
  CHECK_THAT(rows(r, a, b));
  CHECK_THAT(peeled_with_pointers(r, a, b));
  CHECK_THAT(unrolled(r, a, b));
  CHECK_THAT(rows_by_comparison(r, a, b));
  CHECK_THAT(wide_columns(r, a, b));
  CHECK_THAT(columns_with_helper(r, a, b));
  CHECK_THAT(carries_last(r, a, b));
  CHECK_THAT(big_endian(r, a, b));
  CHECK_THAT(square(r, a, b));
  CHECK_THAT(low_half(r, a, b));
  CHECK_THAT(plus_addend(r, a, b));
  CHECK_THAT(note64(one_row(r, a, b)));
  CHECK_THAT(note64(other_effects(r, a, b)); note64(rounds));
  CHECK_THAT(halves(r, a, b));
  CHECK_THAT(note64(high_half(*(w32 *)a, *(w32 *)b)));
  CHECK_THAT(note64(folded(*(w64 *)a, *(w64 *)b, r)));
  CHECK_THAT(any_length(r, a, (i + 6) & 15, b, (i + 6) & 15));
  CHECK_THAT(any_length(r, a, 8, b, i & 15));
  CHECK_THAT(two_lengths(r, a, b, 5); two_lengths(r, a, b, 6));
  return 0;
}
