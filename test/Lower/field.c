// The operations of karat_field.h. On the host, each is compared with _BitInt.
// In simavr, the results are compared with the host's, and each takes one time.
// RUN: %host-cc -O1 -Wall -Wextra -Werror -DORACLE -DROUNDS=400 %s \
// RUN:   %S/../Inputs/harness.c -o %t.oracle
// RUN: %t.oracle
// RUN: env LEVELS='-O0 -Oz -Os,-flto -Os,--no-karat -O2' %at-each-level %s
// RUN: karat run --time=fold,barrett,unknown,choose %t.elf 2>&1 | FileCheck %s
// CHECK: fold: {{[0-9]+}} cycles
// CHECK: barrett: {{[0-9]+}} cycles
// CHECK: unknown: {{[0-9]+}} cycles
// CHECK: choose: {{[0-9]+}} cycles
//
// Without the plugin, as C99 and as C++11.
// RUN: avr-gcc -mmcu=atmega1284p -std=c99 -Wall -Wextra -Werror -Wno-comment -Os \
// RUN:   %includes %s %S/../Inputs/harness.c -o %t.elf
// RUN: karat run %t.elf | diff %t.expected -
// RUN: %stock-cc -O2 -c %s -o %t.o
// RUN: avr-gcc -mmcu=atmega1284p -std=c99 -Os %t.o %S/../Inputs/harness.c -o %t.elf
// RUN: karat run %t.elf | diff %t.expected -
// RUN: echo '#include <karat.h>' | %host-cc -x c++ -std=c++11 -pedantic -Wall \
// RUN:   -Wextra -Wconversion -Wold-style-cast -Werror -fsyntax-only -
//
// RUN: %karat-cc -O2 -c %s -o %t.o -Rpass=karat -Rpass-missed=karat 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK
// REMARK-DAG: karat_modmul_lazy of 96 bits: {{.*}} and fold
// REMARK-DAG: karat_modmul of 96 bits: {{.*}} and Barrett reduction
// REMARK-DAG: karat_modmul {{.*}}a kernel needs a constant modulus
// REMARK-DAG: karat_lookup of 96 bits
// REMARK-DAG: karat_shr of 96 bits
// REMARK-DAG: karat_shl of any length: one looped pass
// REMARK-DAG: karat_shr of any length: one looped pass
// REMARK-DAG: karat_less of any length: one pass
#include "harness.h"
#include <karat.h>
#include <string.h>

#ifndef ROUNDS
#define ROUNDS 6
#endif
#define INLINE static inline __attribute__((always_inline))

enum { N = 12, MOST = 140 };
static u8 a[MOST], b[MOST], x[MOST], y[MOST], m[MOST], out[17][2 * N];
static unsigned failures;
static volatile size_t length = N;

#ifdef ORACLE
typedef unsigned _BitInt(2304) Big;

static Big big(const u8 *bytes, size_t n) {
  Big value = 0;
  memcpy(&value, bytes, n);
  return value;
}

static Big power(Big base, Big exponent, Big modulus) {
  Big result = 1 % modulus;
  for (; exponent; exponent >>= 1, base = base * base % modulus)
    if (exponent & 1)
      result = result * base % modulus;
  return result;
}
#define EXPECT(condition) (failures += !(condition))
#else
#define EXPECT(condition) ((void)0)
#endif

// a and b are any bytes, and x and y their remainders. Lazy results are reduced,
// since the host's may differ by a multiple of the modulus.
INLINE void field(const u8 *p, size_t n) {
  static const u8 one[N] = {1};
  karat_modmul(x, a, one, p, n);
  karat_modmul(y, one, b, p, n);
  karat_modmul(out[0], x, y, p, n);
  karat_modsqr(out[1], x, p, n);
  karat_modadd(out[2], x, y, p, n);
  karat_modsub(out[3], x, y, p, n);
  karat_modmul_lazy(out[4], a, b, p, n);
  karat_modsqr_lazy(out[5], a, p, n);
  karat_modadd_lazy(out[6], a, b, p, n);
  memcpy(out[7], b, n);
  karat_modsub_lazy(out[7], a, out[7], p, n);
  for (u8 i = 4; i < 8; i++)
    karat_modmul(out[i], out[i], one, p, n);
}

static void check_field(const u8 *p, size_t n) {
  note(out, sizeof out);
  for (u8 i = 0; i < 8; i++) {
#ifdef ORACLE
    Big P = big(p, n), X = big(a, n) % P, Y = big(b, n) % P;
    Big right[] = {X * Y, X * X, X + Y, X + P - Y};
    EXPECT(big(out[i], n) == right[i % 4] % P);
#endif
  }
  (void)p, (void)n;
}

// 2^95 - 15, and a number with no form.
static const u8 near[N] = {0xf1, 255, 255, 255, 255, 255,
                           255,  255, 255, 255, 255, 127};
static const u8 dense[N] = {0x3a, 0x71, 0xc2, 0x09, 0xff, 0x5e,
                            0x00, 0x8d, 0x14, 0xe6, 0x27, 0x05};

NOINLINE void fold(void) { field(near, N); }
NOINLINE void barrett(void) { field(dense, N); }
NOINLINE void unknown(void) { field(m, length); }

NOINLINE void choose(u8 index) {
  karat_lookup(out[0], a, index, 5, N);
  karat_lookup(out[1], a, index, 5, length);
  karat_cmov(out[0], b, index, N);
  karat_cmov(out[1], b, index, length);
  out[2][0] = karat_less(a, b, N);
  out[3][0] = karat_less(a, b, length);
  out[4][0] = karat_is_zero(a, N);
  out[5][0] = karat_is_zero(a, length);
  karat_shl(out[6], a, 21, N);
  karat_shl(out[7], a, 21, length);
  karat_shr(out[8], a, 21, N);
  karat_shr(out[9], a, 21, length);
  karat_shl(out[16], a, 3, length);
  karat_shl(out[16], out[16], 1, length);
  karat_shr(out[15], a, 1, length);
  karat_shr(out[15], out[15], 6, length);
  karat_mul_mixed(out[10], a, N, b, 7);
  karat_mul_mixed(out[11], a, length, b, 7);
  out[12][N] = (u8)karat_mulsub(out[12], a, b, index, N);
  out[13][N] = (u8)karat_mulsub(out[13], a, b, index, length);
  karat_from_be(out[14], a, N - 1);
  karat_to_be(out[14], out[14], N - 1);
}

static void check_choices(u8 index) {
  note(out, sizeof out);
  for (u8 i = 0; i < 14; i += 2)
    failures += memcmp(out[i], out[i + 1], sizeof out[i]) != 0;
  failures += memcmp(out[0], index & 1 ? b : a + index * N, N) != 0;
  failures += memcmp(out[14], a, N - 1) != 0;
  EXPECT(out[2][0] == (big(a, N) < big(b, N)));
  EXPECT(out[4][0] == !big(a, N));
  EXPECT(big(out[6], N) == (big(a, N) << 21) % ((Big)1 << 8 * N));
  EXPECT(big(out[8], N) == big(a, N) >> 21);
  EXPECT(big(out[10], N + 7) == big(a, N) * big(b, 7));
  EXPECT(big(out[12], N) + big(b, N) * index ==
         big(a, N) + ((Big)out[12][N] << 8 * N));
}

// Modulo the Mersenne prime 2^bits - 1, in n bytes.
INLINE void inverse_and_power(unsigned bits, size_t n) {
  memset(m, 0, n);
  memset(m, 255, bits / 8);
  m[bits / 8] = (u8)((1 << bits % 8) - 1);
  memset(y, 0, n);
  y[0] = 1;
  karat_modmul(x, a, y, m, n);
  karat_modinv(y, x, m, n);
  note(y, n);
  EXPECT(big(y, n) < big(m, n));
  EXPECT(big(x, n) ? big(x, n) * big(y, n) % big(m, n) == 1 : !big(y, n));
  if (n > N)
    return;
  karat_modexp(y, x, b, 3, m, n);
  note(y, n);
  EXPECT(big(y, n) == power(big(x, n), big(b, 3), big(m, n)));
}

int main(void) {
  for (unsigned round = 0; round < ROUNDS; round++) {
    static const unsigned primes[] = {2, 7, 31, 61, 13, 127, 521, 607};
    unsigned bits = primes[round % 8];
    draw(a, sizeof a);
    draw(b, sizeof b);
    if (round % 6 == 5)
      memset(a, 0, sizeof a);
    memset(out, 0, sizeof out);
    choose(round % 5);
    check_choices(round % 5);
    report("choices");
    fold();
    check_field(near, N);
    barrett();
    check_field(dense, N);
    memset(m, 0, N);
    draw(m, N - round * 5 % N);
    m[0] |= m[0] < 2 ? 2 : 0;
    unknown();
    check_field(m, N);
    report("field");
    inverse_and_power(89, N);
    inverse_and_power(bits,
                      round % 50 == 49 ? MOST : bits / 8 + 1 + round / 8 % 3);
    report("inverse and power");
  }
  return failures != 0;
}
