// RUN: %karat-cc -O2 -mmcu=atmega1284p -c %s -o %t.o -Rpass=karat \
// RUN:   -Rpass-missed=karat 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="left alone"
// RUN: %same-as-host %s -O0 -mmcu=atmega1284p
// RUN: %same-as-host %s -O2 -g -mmcu=atmega2560
// RUN: %same-as-host %s -Os
// RUN: %same-as-host %s -Oz -x c++
#define KARAT_MAX_MODULUS_BYTES 48
#include "harness.h"
#include <karat.h>

enum { MAX = 48 };
static u8 a[MAX], b[MAX], m[MAX], r[MAX], t[2 * MAX];

// 2^127 - 1
static const u8 mersenne[16] = {255, 255, 255, 255, 255, 255, 255, 255,
                                255, 255, 255, 255, 255, 255, 255, 127};

static void choose(size_t n) {
  draw(m, n);
  draw(a, n);
  draw(b, n);
  m[0] |= 1;
  m[n - 1] |= 0x80;
  a[n - 1] &= 0x7f;
  b[n - 1] &= 0x7f;
}

// CHECK-DAG: karat.h:{{.*}} limb loop, a comparison of any length
// CHECK-DAG: karat_montmul of 96 bits: {{.*}} and reduction by halves, {{.*}} proved
// CHECK-DAG: karat_montsqr_lazy of any length: {{.*}} looped reduction
static inline __attribute__((always_inline)) void every_form(size_t n) {
  choose(n);
  u32 minv = karat_minv(m);
  karat_montmul(r, a, b, m, minv, n);
  note(r, n);
  karat_montsqr(r, r, m, minv, n);
  note(r, n);
  karat_montmul_lazy(b, a, b, m, minv, n);
  karat_montsqr_lazy(b, b, m, minv, n);
  note(b, n);
  // Into Montgomery form and out again.
  karat_tomont(t, a, m, n);
  for (size_t i = 0; i < n; i++)
    t[n + i] = 0;
  karat_montred(r, t, m, minv, n);
  for (size_t i = 0; i < n; i++)
    if (r[i] != a[i])
      __builtin_trap();
}

NOINLINE void fixed(void) { every_form(12); }
NOINLINE void any(size_t n) { every_form(n); }

// CHECK-DAG: karat_montmul of 128 bits: {{.*}} and reduction by a constant
NOINLINE void known_modulus(void) {
  choose(16);
  a[15] &= 0x3f;
  b[15] &= 0x3f;
  karat_montmul(a, a, b, mersenne, 1, 16);
  note(a, 16);
}

// 2^383 - 187, which is too long for a straight-line product.
#define FF8 255, 255, 255, 255, 255, 255, 255, 255
static const u8 long_prime[48] = {69,  255, 255, 255, 255, 255, 255,
                                  255, FF8, FF8, FF8, FF8, 255, 255,
                                  255, 255, 255, 255, 255, 127};

// CHECK-DAG: karat_montmul of 384 bits: Karatsuba over calls {{.*}} and reduction by a constant
NOINLINE void long_known_modulus(void) {
  choose(48);
  a[47] &= 0x3f;
  b[47] &= 0x3f;
  karat_montmul(a, a, b, long_prime, karat_minv(long_prime), 48);
  note(a, 48);
}

int main(void) {
  for (u8 n = 1; n <= 17; n++) {
    fixed();
    any(n < 17 ? n : MAX);
    known_modulus();
    long_known_modulus();
  }
  report("montgomery");
  return 0;
}
