// The ways in which libraries skip work and find carries. Each is one product
// of the whole length, and gives what the host gives.
//
// DEFINE: %{whole} = -Rpass=karat 2>%t.remarks && \
// DEFINE:   grep 'remark: limb' %t.remarks | FileCheck --implicit-check-not=remark: %s
// RUN: %same-as-host %s -DBITS=8 -O2 %{whole}
// RUN: %same-as-host %s -DBITS=16 -Os %{whole}
// RUN: %same-as-host %s -DBITS=32 -Os %{whole}
// RUN: %karat-cc -DBITS=32 -Oz -Rpass-missed=karat -c %s -o %t.o 2>&1 | \
// RUN:   FileCheck --check-prefix=SMALLEST %s
// SMALLEST: but at -Oz a kernel would only add flash, since the loop must stay for other lengths or for overlap

#include "harness.h"
#include <string.h>

#if BITS == 8
typedef u8 limb;
typedef u16 wide;
#elif BITS == 16
typedef u16 limb;
typedef u32 wide;
#else
typedef u32 limb;
typedef u64 wide;
#endif

enum { BYTES = 32, N = BYTES / sizeof(limb), HALF = BITS / 2 };

#define PRODUCT(name) NOINLINE void name(limb *r, const limb *a, const limb *b)
#define EACH(i, n) for (int i = 0; i < (n); i++)
#define COLUMN(i, k) for (int i = k < N ? 0 : k - N + 1; i <= k && i < N; i++)

static inline limb row(limb *r, const limb *a, int n, limb m) {
  wide sum = 0;
  EACH(j, n) r[j] = sum = (wide)a[j] * m + r[j] + (sum >> BITS);
  return sum >> BITS;
}

// CHECK-DAG: remark: limb loop, u512 = u256 * u256
PRODUCT(skips_zeros) {
  memset(r, 0, 2 * BYTES);
  EACH(i, N) if (b[i]) r[i + N] = row(r + i, a, N, b[i]);
}

// CHECK-DAG: remark: limb loop, u512 = u256 * u256
PRODUCT(ripples) {
  memset(r, 0, 2 * BYTES);
  EACH(i, N) {
    wide carry = row(r + i, a, N, b[i]);
    for (limb *to = r + i + N; carry; carry >>= BITS, to++)
      *to = carry += *to;
  }
}

// CHECK-DAG: remark: limb loop, u512 = u256 * u256
PRODUCT(row_in_an_array) {
  memset(r, 0, 2 * BYTES);
  EACH(i, N) {
    limb t[N + 1];
    wide sum = 0;
    EACH(j, N) t[j] = sum = (wide)a[j] * b[i] + (sum >> BITS);
    t[N] = sum >> BITS;
    sum = 0;
    EACH(j, N + 1) r[i + j] = sum = (wide)r[i + j] + t[j] + (sum >> BITS);
  }
}

// CHECK-DAG: remark: limb loop, u512 = u256 * u256
PRODUCT(limbs_by_halves) {
  const limb mask = (limb)-1 >> HALF;
  memset(r, 0, BYTES);
  EACH(i, N) {
    limb carry = 0, y0 = b[i] & mask, y1 = b[i] >> HALF;
    EACH(j, N) {
#if BITS == 8
      wide p = (wide)a[j] * b[i];
      limb low = p, high = p >> BITS;
#else
      limb x0 = a[j] & mask, x1 = a[j] >> HALF, p = x0 * y0, q = x1 * y0;
      limb middle = x0 * y1 + (p >> HALF) + q, high = x1 * y1;
      if (middle < q)
        high += mask + 1;
      high += middle >> HALF;
      limb low = (middle << HALF) + (p & mask);
#endif
      low += carry;
      carry = (low < carry) + high;
      limb old = r[i + j];
      r[i + j] = low += old;
      carry += low < old;
    }
    r[i + N] = carry;
  }
}

// CHECK-DAG: remark: limb loop, u512 = u256 * u256
PRODUCT(nested_carries) {
  limb c0 = 0, c1 = 0, c2 = 0;
  EACH(k, 2 * N) {
    COLUMN(i, k) {
      wide p = (wide)a[i] * b[k - i];
      limb low = p, high = p >> BITS;
      if ((c0 += low) < low && ++c1 == 0)
        c2++;
      c2 += (c1 += high) < high;
    }
    r[k] = c0, c0 = c1, c1 = c2, c2 = 0;
  }
}

static inline limb add(limb *x, limb y, limb carry) {
  limb old = *x, sum = *x += y + carry;
  return (limb)((old & y) | ((old | y) & ~sum)) >> (BITS - 1);
}

// CHECK-DAG: remark: limb loop, u512 = u256 * u256
PRODUCT(carries_in_top_bits) {
  limb c0 = 0, c1 = 0, c2 = 0;
  EACH(k, 2 * N) {
    COLUMN(i, k) {
      wide p = (wide)a[i] * b[k - i];
      c2 += add(&c1, p >> BITS, add(&c0, p, 0));
    }
    r[k] = c0, c0 = c1, c1 = c2, c2 = 0;
  }
}

NOINLINE static limb two_at_a_time(limb *r, const limb *a, int n, limb m) {
  wide sum = 0;
  for (; n > 1; n -= 2, a += 2, r += 2) {
    r[0] = sum = (wide)a[0] * m + r[0] + (sum >> BITS);
    r[1] = sum = (wide)a[1] * m + r[1] + (sum >> BITS);
  }
  for (; n; n--, a++, r++)
    r[0] = sum = (wide)a[0] * m + r[0] + (sum >> BITS);
  return sum >> BITS;
}

static volatile u8 length = N;

// CHECK-DAG: remark: limb loop, product of {{(two )?}}run-time length
NOINLINE limb top_limb(limb *r, const limb *a, int n, const limb *b, int m) {
  limb top = 0;
  memset(r, 0, (n + m) * sizeof(limb));
  EACH(i, m) r[i + n] = top = two_at_a_time(r + i, a, n, b[i]);
  return top;
}

PRODUCT(length_in_a_helper) {
  note64(top_limb(r, a, length, b, length));
  note64(top_limb(r, a, length / 2, b, length / 2));
}

// One loop ends in the next, before and after the product.
// CHECK-DAG: remark: limb loop, u512 = u256 * u256{{( \+ u256)?}}
PRODUCT(between_loops) {
  limb s[N], t[2 * N] = {0};
  wide sum = 0;
#pragma nounroll
  EACH(i, N) s[i] = sum = (wide)a[i] + b[i] + (sum >> BITS);
  EACH(i, N) t[i + N] = row(t + i, s, N, b[i]);
  sum = 0;
#pragma nounroll
  EACH(i, N) r[i] = sum = (wide)t[i + N] * 38 + t[i] + (sum >> BITS);
}

// CHECK-DAG: remark: limb loop, u{{[0-9]+}} = u2{{[0-9]+}} * u2{{[0-9]+}}
PRODUCT(one_limb_short) {
  memset(r, 0, BYTES);
  EACH(i, N - 1) r[i + N] = row(r + i, a, N, b[i]);
}

// A row of wide limbs is faster without a kernel whose result must be copied.
limb lone_row(limb *r, const limb *a, limb m) {
  return BITS == 8 ? 0 : row(r, a, N, m);
}

static void check(void (*f)(limb *, const limb *, const limb *)) {
  static limb memory[5 * N];
  EACH(i, 24) {
    limb *a = memory + 2 * N, *b = memory + 4 * N;
    draw(memory, 2 * BYTES), draw(a, BYTES), draw(b, BYTES);
    if (i == 0)
      memset(memory, 0xff, sizeof memory);
    f(i == 23 ? memory + 1 : memory, a, b);
    note(memory, sizeof memory);
  }
  report("product");
}

int main(void) {
  check(skips_zeros);
  check(ripples);
  check(row_in_an_array);
  check(limbs_by_halves);
  check(nested_carries);
  check(carries_in_top_bits);
  check(length_in_a_helper);
  check(between_loops);
  check(one_limb_short);
  return 0;
}
