/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * Wide multiplication for C99 and C++11. Numbers are unsigned, and are stored
 * as bytes, lowest first. A product must not overlap an operand.
 *
 * With the Karat plugin, a call becomes a kernel whose time depends on n alone.
 * It is proved: for a constant n up to 512 as it stands, and otherwise as a
 * loop, for every n. Without the plugin, the plain C below gives the same
 * result.
 */

#ifndef KARAT_H
#define KARAT_H

#include <stddef.h>
#include <stdint.h>

/* The plugin finds these functions by their labels, which C++ leaves alone. */
#if defined(__AVR__) && defined(__clang__)
#define KARAT_LABEL_(name) __asm__(name)
#else
#define KARAT_LABEL_(name)
#endif

/* Settings for one function, written before its definition:
 *
 *     KARAT_FOR_SIZE void f(void *r, const void *a) { karat_sqr(r, a, 32); }
 *
 * They override the command line. The plugin keeps such a function from being
 * inlined; what is inlined into it takes its settings.
 */
#if defined(__AVR__) && defined(__clang__)
#define KARAT_SETTING_(text) __attribute__((__annotate__(text)))
#else
#define KARAT_SETTING_(text)
#endif

/* As -karat-timing. */
#define KARAT_BRANCH_FREE KARAT_SETTING_("karat-timing=branch-free")
#define KARAT_BALANCED KARAT_SETTING_("karat-timing=balanced")
/* The kernels of -O2, -Os and -Oz. */
#define KARAT_FOR_SPEED KARAT_SETTING_("karat-goal=speed")
#define KARAT_FOR_SIZE KARAT_SETTING_("karat-goal=size")
#define KARAT_FOR_SMALLEST KARAT_SETTING_("karat-goal=smallest")
/* No kernels: the compiler's own code, and the plain C below. */
#define KARAT_LEAVE_ALONE KARAT_SETTING_("karat-leave-alone")

#ifdef __cplusplus
#define KARAT_CAST_(type, value) static_cast<type>(value)
#else
#define KARAT_CAST_(type, value) ((type)(value))
#endif

/* r = a * b. a and b have n bytes, r has 2n. */
static inline void karat_mul(void *r, const void *a, const void *b, size_t n)
    KARAT_LABEL_("karat_mul_v1");

/* r = a * a. a has n bytes, r has 2n. */
static inline void karat_sqr(void *r, const void *a, size_t n)
    KARAT_LABEL_("karat_sqr_v1");

/* r = a * b mod 256^n. All three have n bytes. */
static inline void karat_mullo(void *r, const void *a, const void *b, size_t n)
    KARAT_LABEL_("karat_mullo_v1");

/* In the next ten, r, a and b have n bytes, and may be the same object, though
 * they must not overlap in any other way. A sum returns its carry: the part
 * above r. A difference returns its borrow: the multiple of 256^n that was
 * added to make r.
 */

/* r = a + b, and r = a - b. */
static inline uint8_t karat_add(void *r, const void *a, const void *b, size_t n)
    KARAT_LABEL_("karat_add_v1");
static inline uint8_t karat_sub(void *r, const void *a, const void *b, size_t n)
    KARAT_LABEL_("karat_sub_v1");

/* r = a + b + c, and r = a - b - c, for any c. */
static inline uint8_t karat_addc(void *r, const void *a, const void *b,
                                 uint8_t c, size_t n)
    KARAT_LABEL_("karat_addc_v1");
static inline uint8_t karat_subc(void *r, const void *a, const void *b,
                                 uint8_t c, size_t n)
    KARAT_LABEL_("karat_subc_v1");

/* r = a + w, and r = a - w. */
static inline uint32_t karat_addword(void *r, const void *a, uint32_t w,
                                     size_t n) KARAT_LABEL_("karat_addword_v1");
static inline uint32_t karat_subword(void *r, const void *a, uint32_t w,
                                     size_t n) KARAT_LABEL_("karat_subword_v1");

/* r = a + b * k, and r = a + b * k + c. */
static inline uint32_t karat_muladd(void *r, const void *a, const void *b,
                                    uint32_t k, size_t n)
    KARAT_LABEL_("karat_muladd_v1");
static inline uint32_t karat_muladdc(void *r, const void *a, const void *b,
                                     uint32_t k, uint32_t c, size_t n)
    KARAT_LABEL_("karat_muladdc_v1");

/* r = a - b * k. */
static inline uint32_t karat_mulsub(void *r, const void *a, const void *b,
                                    uint32_t k, size_t n)
    KARAT_LABEL_("karat_mulsub_v1");

/* Exchanges a and b if the lowest bit of `bit` is set. */
static inline void karat_cswap(void *a, void *b, uint8_t bit, size_t n)
    KARAT_LABEL_("karat_cswap_v1");

/* The fallback: the low `size` bytes of a product, row by row. */
static inline void karat_rows_(void *r, size_t size, const void *a,
                               const void *b, size_t n) {
  unsigned char *out = KARAT_CAST_(unsigned char *, r);
  const unsigned char *x = KARAT_CAST_(const unsigned char *, a);
  const unsigned char *y = KARAT_CAST_(const unsigned char *, b);
  size_t i, j;
  for (i = 0; i < n; i++)
    out[i] = 0;
  for (i = 0; i < n; i++) {
    unsigned sum = 0;
    for (j = 0; j < n && i + j < size; j++) {
      sum += KARAT_CAST_(unsigned, x[i]) * y[j] + out[i + j];
      out[i + j] = KARAT_CAST_(unsigned char, sum);
      sum >>= 8;
    }
    if (i + n < size)
      out[i + n] = KARAT_CAST_(unsigned char, sum);
  }
}

static inline void karat_mul(void *r, const void *a, const void *b, size_t n) {
  karat_rows_(r, 2 * n, a, b, n);
}

static inline void karat_sqr(void *r, const void *a, size_t n) {
  karat_rows_(r, 2 * n, a, a, n);
}

static inline void karat_mullo(void *r, const void *a, const void *b,
                               size_t n) {
  karat_rows_(r, n, a, b, n);
}

/* The fallback: a + (b * k + c), or with `subtract` a - (b * k + c). The carry
 * and the factor are split at their lowest byte, so that 32 bits are enough.
 */
static inline uint32_t karat_linear_(void *r, const void *a, const void *b,
                                     uint32_t k, uint32_t c, int subtract,
                                     size_t n) {
  unsigned char *out = KARAT_CAST_(unsigned char *, r);
  const unsigned char *x = KARAT_CAST_(const unsigned char *, a);
  const unsigned char *y = KARAT_CAST_(const unsigned char *, b);
  /* a - t is the complement of t plus the complement of a. */
  unsigned flip = subtract ? 0xffU : 0;
  size_t i;
  for (i = 0; i < n; i++) {
    uint32_t low = (x[i] ^ flip) + y[i] * (k & 0xff) + (c & 0xff);
    c = (c >> 8) + y[i] * (k >> 8) + (low >> 8);
    out[i] = KARAT_CAST_(unsigned char, low ^ flip);
  }
  return c;
}

static inline uint8_t karat_add(void *r, const void *a, const void *b,
                                size_t n) {
  return KARAT_CAST_(uint8_t, karat_linear_(r, a, b, 1, 0, 0, n));
}

static inline uint8_t karat_sub(void *r, const void *a, const void *b,
                                size_t n) {
  return KARAT_CAST_(uint8_t, karat_linear_(r, a, b, 1, 0, 1, n));
}

static inline uint8_t karat_addc(void *r, const void *a, const void *b,
                                 uint8_t c, size_t n) {
  return KARAT_CAST_(uint8_t, karat_linear_(r, a, b, 1, c, 0, n));
}

static inline uint8_t karat_subc(void *r, const void *a, const void *b,
                                 uint8_t c, size_t n) {
  return KARAT_CAST_(uint8_t, karat_linear_(r, a, b, 1, c, 1, n));
}

static inline uint32_t karat_addword(void *r, const void *a, uint32_t w,
                                     size_t n) {
  return karat_linear_(r, a, a, 0, w, 0, n);
}

static inline uint32_t karat_subword(void *r, const void *a, uint32_t w,
                                     size_t n) {
  return karat_linear_(r, a, a, 0, w, 1, n);
}

static inline uint32_t karat_muladd(void *r, const void *a, const void *b,
                                    uint32_t k, size_t n) {
  return karat_linear_(r, a, b, k, 0, 0, n);
}

static inline uint32_t karat_muladdc(void *r, const void *a, const void *b,
                                     uint32_t k, uint32_t c, size_t n) {
  return karat_linear_(r, a, b, k, c, 0, n);
}

static inline uint32_t karat_mulsub(void *r, const void *a, const void *b,
                                    uint32_t k, size_t n) {
  return karat_linear_(r, a, b, k, 0, 1, n);
}

static inline void karat_cswap(void *a, void *b, uint8_t bit, size_t n) {
  unsigned char *x = KARAT_CAST_(unsigned char *, a);
  unsigned char *y = KARAT_CAST_(unsigned char *, b);
  unsigned mask = 0U - (bit & 1U);
  size_t i;
  for (i = 0; i < n; i++) {
    unsigned differ = (x[i] ^ y[i]) & mask;
    x[i] = KARAT_CAST_(unsigned char, x[i] ^ differ);
    y[i] = KARAT_CAST_(unsigned char, y[i] ^ differ);
  }
}

/* Montgomery arithmetic modulo an odd m of n bytes, with R = 256^n, for n up to
 * 512. minv is karat_minv(m). r may be a or b, but must not overlap m or t.
 */

/* The plain C takes stack for the least of 32, 66, 128, 256 and this many bytes
 * that holds n.
 */
#ifndef KARAT_MAX_MODULUS_BYTES
#define KARAT_MAX_MODULUS_BYTES 512
#endif

/* Keeps frames apart: each is only as large as it must be, and clang can
 * miscompile a multiplication in a function with a large one.
 */
#if defined(__AVR__) && defined(__clang__)
#define KARAT_APART_ inline __attribute__((__noinline__))
#elif defined(__GNUC__)
#define KARAT_APART_ __attribute__((__noinline__, __unused__))
#else
#define KARAT_APART_ inline
#endif

/* r = a * b / R mod m, for a and b below m. */
static inline void karat_montmul(void *r, const void *a, const void *b,
                                 const void *m, uint32_t minv, size_t n)
    KARAT_LABEL_("karat_montmul_v1");

/* r = a * a / R mod m, for a below m. */
static inline void karat_montsqr(void *r, const void *a, const void *m,
                                 uint32_t minv, size_t n)
    KARAT_LABEL_("karat_montsqr_v1");

/* r = t / R mod m, for t of 2n bytes and below m * R. */
static inline void karat_montred(void *r, const void *t, const void *m,
                                 uint32_t minv, size_t n)
    KARAT_LABEL_("karat_montred_v1");

/* The same a little faster, for any a and b. r is right modulo m and below R,
 * but may not be below m. */
static inline void karat_montmul_lazy(void *r, const void *a, const void *b,
                                      const void *m, uint32_t minv, size_t n)
    KARAT_LABEL_("karat_montmul_lazy_v1");
static inline void karat_montsqr_lazy(void *r, const void *a, const void *m,
                                      uint32_t minv, size_t n)
    KARAT_LABEL_("karat_montsqr_lazy_v1");

/* -1 / m mod 2^32. It reads four bytes of m, so pad a shorter one with zeros.
 */
static inline uint32_t karat_minv(const void *m) {
  const unsigned char *z = KARAT_CAST_(const unsigned char *, m);
  uint32_t low = 0, inverse;
  int i;
  for (i = 3; i >= 0; i--)
    low = low << 8 | z[i];
  /* It starts right in three bits, and each round doubles them. */
  for (inverse = low, i = 0; i < 4; i++)
    inverse *= 2 - low * inverse;
  return 0 - inverse;
}

/* All ones if `bit` is 1. The compiler cannot see that, and make it a branch.
 */
static inline size_t karat_mask_(size_t bit) {
  volatile size_t mask = 0 - bit;
  return mask;
}

/* r = (top * R + r) - m if `top` is set or, with `full`, if r is at least m. */
static inline void karat_reduce_once_(unsigned char *r, unsigned top,
                                      unsigned full, const void *m, size_t n) {
  const unsigned char *z = KARAT_CAST_(const unsigned char *, m);
  unsigned borrow = 0, mask;
  size_t i;
  for (i = 0; i < n; i++)
    borrow = (r[i] - borrow - z[i]) >> 8 & 1;
  mask = KARAT_CAST_(unsigned, karat_mask_(top | (full & ~borrow)));
  for (borrow = 0, i = 0; i < n; i++) {
    borrow = r[i] - borrow - (z[i] & mask);
    r[i] = KARAT_CAST_(unsigned char, borrow);
    borrow = borrow >> 8 & 1;
  }
}

/* The position of the highest byte of m that is not zero. */
static inline size_t karat_last_(const unsigned char *m, size_t n) {
  size_t i, last = 0;
  for (i = 0; i < n; i++)
    last ^= (last ^ i) & karat_mask_((m[i] + 0xffU) >> 8);
  return last;
}

/* The four bytes of top * R + x from byte `last` + 1 down, with zeros below x.
 * Those above them are zero. The bytes of x are taken xor `flip`.
 */
static inline uint32_t karat_leading_(const unsigned char *x,
                                      unsigned char flip, unsigned char top,
                                      size_t last, size_t n) {
  uint32_t bytes = 0;
  size_t i;
  for (i = last + 1; i != last - 3; i--) {
    size_t inside = karat_mask_(((i - n) & ~i) >> (8 * sizeof i - 1));
    bytes = bytes << 8 |
            KARAT_CAST_(unsigned char, (x[i & inside] ^ flip) & inside);
  }
  return bytes | KARAT_CAST_(uint32_t, top) << 24;
}

/* 256 x / y, for x below 2y and y below 2^30. */
static inline unsigned karat_digit_(uint32_t x, uint32_t y) {
  unsigned digit = 0;
  unsigned char i;
  for (i = 0; i < 9; i++) {
    volatile uint32_t below = 0 - ((x - y) >> 31);
    uint32_t mask = below;
    x = (x - y + (y & mask)) << 1;
    digit = 2 * digit + KARAT_CAST_(unsigned, mask + 1);
  }
  return digit & 0x1ff;
}

/* r = a * R mod m, the Montgomery form of a, for a below m. This is long
 * division. Each digit may be one too small, so the remainder is below 2m.
 */
static inline void karat_tomont(void *r, const void *a, const void *m,
                                size_t n) {
  unsigned char *out = KARAT_CAST_(unsigned char *, r), top = 0;
  const unsigned char *x = KARAT_CAST_(const unsigned char *, a);
  const unsigned char *z = KARAT_CAST_(const unsigned char *, m);
  uint32_t divisor;
  size_t i, k, last;
  if (n == 0)
    return;
  last = karat_last_(z, n);
  divisor = karat_leading_(z, 0, 0, last, n) + 1;
  /* The remainder is kept complemented, so that subtracting is adding. */
  for (i = 0; i < n; i++)
    out[i] = KARAT_CAST_(unsigned char, ~x[i]);
  for (k = 0; k < n; k++) {
    unsigned digit =
        karat_digit_(karat_leading_(out, 0xff, top, last, n), divisor);
    unsigned char shifted = 0xff;
    for (i = 0; i < n; i++) {
      unsigned char next = out[i];
      out[i] = shifted;
      shifted = next;
    }
    top = KARAT_CAST_(unsigned char,
                      ~(shifted + karat_muladd(r, r, m, digit, n)));
  }
  for (i = 0; i < n; i++)
    out[i] = KARAT_CAST_(unsigned char, ~out[i]);
  karat_reduce_once_(out, top, 1, m, n);
}

/* The n + 2 bytes of t, plus k times the n bytes of x. */
static KARAT_APART_ void karat_row_(unsigned char *t, const void *x,
                                    unsigned char k, size_t n) {
  const unsigned char *z = KARAT_CAST_(const unsigned char *, x);
  unsigned sum = 0;
  size_t i;
  for (i = 0; i < n + 2; i++, sum >>= 8) {
    sum += t[i] + (i < n ? KARAT_CAST_(unsigned, k) * z[i] : 0);
    t[i] = KARAT_CAST_(unsigned char, sum);
  }
}

/* The fallback: r = a * b / R, or with no b, a / R. t has room for n + 2 bytes.
 */
static KARAT_APART_ void karat_redc_(void *r, unsigned char *t, const void *a,
                                     const void *b, const void *m,
                                     unsigned char minv, unsigned char full,
                                     size_t n) {
  const unsigned char *x = KARAT_CAST_(const unsigned char *, a);
  unsigned char *out = KARAT_CAST_(unsigned char *, r);
  size_t i, j;
  for (j = 0; j < n + 2; j++)
    t[j] = !b && j < n ? x[j] : 0;
  for (i = 0; i < n; i++) {
    if (b)
      karat_row_(t, b, x[i], n);
    karat_row_(t, m,
               KARAT_CAST_(unsigned char, t[0] * KARAT_CAST_(unsigned, minv)),
               n);
    for (j = 0; j < n + 2; j++)
      t[j] = j <= n ? t[j + 1] : 0;
  }
  if (!b)
    karat_row_(t, x + n, 1, n);
  for (j = 0; j < n; j++)
    out[j] = t[j];
  karat_reduce_once_(out, t[n], full, m, n);
}

#define KARAT_WITH_ROOM_(name, bytes)                                          \
  static KARAT_APART_ void name(void *r, const void *a, const void *b,         \
                                const void *m, unsigned char minv,             \
                                unsigned char full, size_t n) {                \
    unsigned char room[2 + ((bytes) < KARAT_MAX_MODULUS_BYTES                  \
                                ? (bytes)                                      \
                                : KARAT_MAX_MODULUS_BYTES)];                   \
    karat_redc_(r, room, a, b, m, minv, full, n);                              \
  }
KARAT_WITH_ROOM_(karat_redc32_, 32)
KARAT_WITH_ROOM_(karat_redc66_, 66)
KARAT_WITH_ROOM_(karat_redc128_, 128)
KARAT_WITH_ROOM_(karat_redc256_, 256)
KARAT_WITH_ROOM_(karat_redc_most_, KARAT_MAX_MODULUS_BYTES)
#undef KARAT_WITH_ROOM_

static inline void karat_mont_(void *r, const void *a, const void *b,
                               const void *m, unsigned char minv,
                               unsigned char full, size_t n) {
  if (n <= 32)
    karat_redc32_(r, a, b, m, minv, full, n);
  else if (n <= 66)
    karat_redc66_(r, a, b, m, minv, full, n);
  else if (n <= 128)
    karat_redc128_(r, a, b, m, minv, full, n);
  else if (n <= 256)
    karat_redc256_(r, a, b, m, minv, full, n);
  else
    karat_redc_most_(r, a, b, m, minv, full, n);
}

static inline void karat_montmul(void *r, const void *a, const void *b,
                                 const void *m, uint32_t minv, size_t n) {
  karat_mont_(r, a, b, m, KARAT_CAST_(unsigned char, minv), 1, n);
}

static inline void karat_montsqr(void *r, const void *a, const void *m,
                                 uint32_t minv, size_t n) {
  karat_mont_(r, a, a, m, KARAT_CAST_(unsigned char, minv), 1, n);
}

static inline void karat_montred(void *r, const void *t, const void *m,
                                 uint32_t minv, size_t n) {
  karat_mont_(r, t, NULL, m, KARAT_CAST_(unsigned char, minv), 1, n);
}

static inline void karat_montmul_lazy(void *r, const void *a, const void *b,
                                      const void *m, uint32_t minv, size_t n) {
  karat_mont_(r, a, b, m, KARAT_CAST_(unsigned char, minv), 0, n);
}

static inline void karat_montsqr_lazy(void *r, const void *a, const void *m,
                                      uint32_t minv, size_t n) {
  karat_mont_(r, a, a, m, KARAT_CAST_(unsigned char, minv), 0, n);
}

#include "karat_field.h"

#undef KARAT_APART_
#undef KARAT_LABEL_
#undef KARAT_CAST_

#endif /* KARAT_H */
