/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * The part of karat.h for arithmetic modulo a number, and for decisions with no
 * branch. Include karat.h, which includes this.
 *
 * No time and no address depends on the value of a, b, e, `bit` or `index`, and
 * no time on that of m. r may be a or b, but must not overlap anything else.
 */

#ifndef KARAT_LABEL_
#error "Include karat.h in place of karat_field.h."
#endif

/* r = a if the lowest bit of `bit` is set. */
static inline void karat_cmov(void *r, const void *a, uint8_t bit, size_t n)
    KARAT_LABEL_("karat_cmov_v1");

/* r = table[index], for `count` entries of n bytes and an index below `count`.
 * It reads every entry.
 */
static inline void karat_lookup(void *r, const void *table, size_t index,
                                size_t count, size_t n)
    KARAT_LABEL_("karat_lookup_v1");

/* 1 if a is zero, and 1 if a is below b. Otherwise 0. */
static inline uint8_t karat_is_zero(const void *a, size_t n)
    KARAT_LABEL_("karat_is_zero_v1");
static inline uint8_t karat_less(const void *a, const void *b, size_t n)
    KARAT_LABEL_("karat_less_v1");

/* r = a << count and r = a >> count, cut to n bytes. The count is in bits, and
 * is not secret.
 */
static inline void karat_shl(void *r, const void *a, size_t count, size_t n)
    KARAT_LABEL_("karat_shl_v1");
static inline void karat_shr(void *r, const void *a, size_t count, size_t n)
    KARAT_LABEL_("karat_shr_v1");

/* r = a * b, in a_bytes + b_bytes bytes. r must not overlap a or b. */
static inline void karat_mul_mixed(void *r, const void *a, size_t a_bytes,
                                   const void *b, size_t b_bytes)
    KARAT_LABEL_("karat_mul_mixed_v1");

/* r = a * b, a * a, a + b and a - b modulo m, for a and b below m. For a
 * product it is enough that one factor is. m is not zero.
 */
static inline void karat_modmul(void *r, const void *a, const void *b,
                                const void *m, size_t n)
    KARAT_LABEL_("karat_modmul_v1");
static inline void karat_modsqr(void *r, const void *a, const void *m, size_t n)
    KARAT_LABEL_("karat_modsqr_v1");
static inline void karat_modadd(void *r, const void *a, const void *b,
                                const void *m, size_t n)
    KARAT_LABEL_("karat_modadd_v1");
static inline void karat_modsub(void *r, const void *a, const void *b,
                                const void *m, size_t n)
    KARAT_LABEL_("karat_modsub_v1");

/* The same for any a and b. r is right modulo m, but may not be below m. */
static inline void karat_modmul_lazy(void *r, const void *a, const void *b,
                                     const void *m, size_t n)
    KARAT_LABEL_("karat_modmul_lazy_v1");
static inline void karat_modsqr_lazy(void *r, const void *a, const void *m,
                                     size_t n)
    KARAT_LABEL_("karat_modsqr_lazy_v1");
static inline void karat_modadd_lazy(void *r, const void *a, const void *b,
                                     const void *m, size_t n)
    KARAT_LABEL_("karat_modadd_lazy_v1");
static inline void karat_modsub_lazy(void *r, const void *a, const void *b,
                                     const void *m, size_t n)
    KARAT_LABEL_("karat_modsub_lazy_v1");

/* A call with a constant n gets its own copy, which has kernels for that n. */
#if defined(__AVR__) && defined(__clang__)
#define KARAT_COPIED_ inline __attribute__((__always_inline__))
#else
#define KARAT_COPIED_ inline
#endif

/* r = 1 / a modulo an odd prime m, for a below m. 0 gives 0. */
static KARAT_COPIED_ void karat_modinv(void *r, const void *a, const void *m,
                                       size_t n);

/* r = a^e modulo an odd m, for a below m and e of e_bytes bytes. It takes
 * 2^KARAT_MODEXP_WINDOW + 1 numbers of stack, and multiplies once for every
 * KARAT_MODEXP_WINDOW bits, which may be from 1 to 6.
 */
#ifndef KARAT_MODEXP_WINDOW
#define KARAT_MODEXP_WINDOW 4
#endif
static KARAT_COPIED_ void karat_modexp(void *r, const void *a, const void *e,
                                       size_t e_bytes, const void *m, size_t n);

/* r = the number that a holds highest byte first, and the way back. */
static inline void karat_from_be(void *r, const void *a, size_t n);
static inline void karat_to_be(void *r, const void *a, size_t n);

/* Sets n bytes to zero, even if nothing reads them afterwards. */
static inline void karat_wipe(void *r, size_t n);

/* The same for n bytes of stack below the caller's, where the functions and
 * kernels that it has called have left their values.
 */
static KARAT_APART_ void karat_wipe_stack(size_t n);

/* The rest is the plain C. With the plugin, the operations that it calls are
 * kernels too.
 */

#define KARAT_BYTES_(pointer) KARAT_CAST_(unsigned char *, pointer)
#define KARAT_READ_(pointer) KARAT_CAST_(const unsigned char *, pointer)
#define KARAT_BYTE_(value) KARAT_CAST_(unsigned char, value)

/* An array of a variable length. Its first byte stays unused, as clang puts
 * that where the next call or interrupt writes.
 */
#define KARAT_ROOM_(bytes) unsigned char room[1 + (bytes)]
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wvla"
#endif

static inline void karat_wipe(void *r, size_t n) {
  volatile unsigned char *out = KARAT_BYTES_(r);
  while (n--)
    *out++ = 0;
}

static KARAT_APART_ void karat_wipe_stack(size_t n) {
  KARAT_ROOM_(n);
  karat_wipe(room + 1, n);
}

static inline void karat_from_be(void *r, const void *a, size_t n) {
  size_t i;
  for (i = 0; i < n - i; i++) {
    unsigned char first = KARAT_READ_(a)[i];
    KARAT_BYTES_(r)[i] = KARAT_READ_(a)[n - 1 - i];
    KARAT_BYTES_(r)[n - 1 - i] = first;
  }
}

static inline void karat_to_be(void *r, const void *a, size_t n) {
  karat_from_be(r, a, n);
}

static inline size_t karat_nonzero_(size_t x) {
  return (x | karat_mask_(x)) >> (8 * sizeof x - 1);
}

static inline void karat_cmov(void *r, const void *a, uint8_t bit, size_t n) {
  unsigned char *out = KARAT_BYTES_(r);
  size_t i, mask = karat_mask_(bit & 1U);
  for (i = 0; i < n; i++)
    out[i] = KARAT_BYTE_(out[i] ^ ((out[i] ^ KARAT_READ_(a)[i]) & mask));
}

static inline void karat_lookup(void *r, const void *table, size_t index,
                                size_t count, size_t n) {
  size_t i;
  karat_wipe(r, n);
  for (i = 0; i < count; i++)
    karat_cmov(r, KARAT_READ_(table) + i * n,
               KARAT_BYTE_(karat_nonzero_(i ^ index) ^ 1), n);
}

static inline uint8_t karat_is_zero(const void *a, size_t n) {
  unsigned char any = 0;
  while (n--)
    any |= KARAT_READ_(a)[n];
  return KARAT_BYTE_(karat_nonzero_(any) ^ 1);
}

static inline uint8_t karat_less(const void *a, const void *b, size_t n) {
  unsigned borrow = 0;
  size_t i;
  for (i = 0; i < n; i++)
    borrow = (KARAT_READ_(a)[i] - borrow - KARAT_READ_(b)[i]) >> 8 & 1;
  return KARAT_BYTE_(borrow);
}

/* Eight bits from bytes i and i + 1 of a, which has zeros on both sides. They
 * are those that `factor`, a power of two up to 256, brings into the upper one.
 */
static inline unsigned char karat_window_(const void *a, size_t i,
                                          unsigned factor, size_t n) {
  size_t next = i + 1;
  return KARAT_BYTE_((i < n ? KARAT_READ_(a)[i] * factor >> 8 : 0) |
                     (next < n ? KARAT_READ_(a)[next] * factor : 0));
}

static inline void karat_shl(void *r, const void *a, size_t count, size_t n) {
  size_t i;
  for (i = n; i-- > 0;)
    KARAT_BYTES_(r)
  [i] = karat_window_(a, i - count / 8 - 1, 1U << count % 8, n);
}

static inline void karat_shr(void *r, const void *a, size_t count, size_t n) {
  size_t i;
  for (i = 0; i < n; i++)
    KARAT_BYTES_(r)[i] = karat_window_(a, i + count / 8, 256U >> count % 8, n);
}

/* Up to four bytes as a number. */
static inline uint32_t karat_word_(const unsigned char *x, size_t n) {
  uint32_t word = 0;
  for (n = n < 4 ? n : 4; n > 0; n--)
    word = word << 8 | x[n - 1];
  return word;
}

static inline void karat_mul_mixed(void *r, const void *a, size_t a_bytes,
                                   const void *b, size_t b_bytes) {
  unsigned char *out = KARAT_BYTES_(r);
  size_t i, j;
  karat_wipe(r, a_bytes);
  for (i = 0; i < b_bytes; i += 4) {
    uint32_t carry =
        karat_muladd(out + i, out + i, a,
                     karat_word_(KARAT_READ_(b) + i, b_bytes - i), a_bytes);
    for (j = i; j < i + 4 && j < b_bytes; j++, carry >>= 8)
      out[a_bytes + j] = KARAT_BYTE_(carry);
  }
}

/* The `size` bytes of m that end at byte `last`, with zeros below m. */
static KARAT_APART_ void karat_top_(unsigned char *out, size_t size,
                                    const unsigned char *m, size_t last) {
  for (; size-- > 0; last--) {
    size_t inside = ~karat_mask_(last >> (8 * sizeof last - 1));
    out[size] = KARAT_BYTE_(m[last & inside] & inside);
  }
}

/* 256^9 / (y + 1) in six bytes, for y of five bytes and a zero above them. A
 * negative rest is not restored: the next step adds y + 1 in place of taking
 * it.
 */
static KARAT_APART_ void karat_reciprocal_(unsigned char *out,
                                           const unsigned char *y) {
  unsigned char rest[6], negative = 0, i, j;
  karat_wipe(out, 6);
  karat_wipe(rest, 6);
  rest[4] = 1;
  for (i = 40; i-- > 0;) {
    unsigned char flip = KARAT_BYTE_(~karat_mask_(negative));
    unsigned sum = negative;
    for (j = 0; j < 6; j++, sum >>= 8)
      rest[j] = KARAT_BYTE_(sum += 2U * rest[j] + KARAT_BYTE_(y[j] ^ flip));
    negative = KARAT_BYTE_(rest[5] >> 7);
    out[i / 8] = KARAT_BYTE_(2 * out[i / 8] + 1 - negative);
  }
}

/* r = t mod m, for t of n + 3 * rounds + 1 bytes and below m * 256^(3 *
 * rounds). It reads one byte below t too. This is Barrett's method, three bytes
 * of the quotient at a time. Each may be one too small, so the remainder is
 * below 2m.
 */
static KARAT_APART_ void karat_divide_(void *r, unsigned char *t, size_t rounds,
                                       const unsigned char *m, size_t n) {
  unsigned char reciprocal[6], digits[12];
  size_t last = karat_last_(m, n);
  karat_top_(digits, 5, m, last);
  digits[5] = 0;
  karat_reciprocal_(reciprocal, digits);
  t[-1] = 0;
  while (rounds-- > 0) {
    unsigned char *rest = t + 3 * rounds;
    karat_mul(digits, rest + last - 1, reciprocal, 6);
    rest[n] = KARAT_BYTE_(
        rest[n] - karat_mulsub(rest, rest, m, karat_word_(digits + 6, 4), n));
  }
  karat_cmov(r, t, KARAT_BYTE_(karat_sub(r, t, m, n) ^ t[n]), n);
  karat_wipe(digits, sizeof digits);
}

enum karat_kind_ { karat_full_, karat_lazy_, karat_sum_, karat_difference_ };

/* Any operands are in range for m shifted up to the top byte, and a lazy result
 * may be taken modulo that.
 */
static KARAT_APART_ void karat_modular_(void *r, const void *a, const void *b,
                                        const void *m, enum karat_kind_ kind,
                                        size_t n) {
  size_t rounds = kind >= karat_sum_ ? 1 : n / 3 + 1, size = n + 3 * rounds + 1;
  KARAT_ROOM_(1 + size + (kind == karat_full_ ? 0 : n));
  unsigned char *t = room + 2;
  const unsigned char *z = KARAT_READ_(m);
  if (n == 0)
    return;
  karat_wipe(t, size);
  if (kind != karat_full_) {
    karat_top_(t + size, n, z, karat_last_(z, n));
    z = t + size;
  }
  if (kind == karat_sum_) {
    t[n] = karat_add(t, a, b, n);
  } else if (kind == karat_difference_) {
    t[n] = t[n + 1] = KARAT_BYTE_(karat_mask_(karat_sub(t, a, b, n)));
    t[n + 1] = KARAT_BYTE_(t[n + 1] + karat_add(t + 1, t + 1, z, n));
  } else {
    karat_mul(t, a, b, n);
  }
  karat_divide_(r, t, rounds, z, n);
  karat_wipe(t, size);
}

static inline void karat_modmul(void *r, const void *a, const void *b,
                                const void *m, size_t n) {
  karat_modular_(r, a, b, m, karat_full_, n);
}

static inline void karat_modsqr(void *r, const void *a, const void *m,
                                size_t n) {
  karat_modular_(r, a, a, m, karat_full_, n);
}

static inline void karat_modadd(void *r, const void *a, const void *b,
                                const void *m, size_t n) {
  uint8_t carry = karat_add(r, a, b, n);
  karat_muladd(r, r, m, KARAT_BYTE_(karat_sub(r, r, m, n) ^ carry), n);
}

static inline void karat_modsub(void *r, const void *a, const void *b,
                                const void *m, size_t n) {
  karat_muladd(r, r, m, karat_sub(r, a, b, n), n);
}

static inline void karat_modmul_lazy(void *r, const void *a, const void *b,
                                     const void *m, size_t n) {
  karat_modular_(r, a, b, m, karat_lazy_, n);
}

static inline void karat_modsqr_lazy(void *r, const void *a, const void *m,
                                     size_t n) {
  karat_modular_(r, a, a, m, karat_lazy_, n);
}

static inline void karat_modadd_lazy(void *r, const void *a, const void *b,
                                     const void *m, size_t n) {
  karat_modular_(r, a, b, m, karat_sum_, n);
}

static inline void karat_modsub_lazy(void *r, const void *a, const void *b,
                                     const void *m, size_t n) {
  karat_modular_(r, a, b, m, karat_difference_, n);
}

#include "karat_power.h"

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
#undef KARAT_BYTE_
#undef KARAT_BYTES_
#undef KARAT_COPIED_
#undef KARAT_READ_
#undef KARAT_ROOM_
