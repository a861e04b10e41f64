/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * The bodies of karat_modinv and karat_modexp, which karat_field.h declares.
 * They are C over the other operations, with or without the plugin.
 */

#ifndef KARAT_ROOM_
#error "Include karat.h in place of karat_power.h."
#endif

/* The value, where the compiler cannot see that it is a mask and branch on it.
 */
static inline uint16_t karat_hidden_(unsigned value) {
#ifdef __GNUC__
  uint16_t hidden = KARAT_CAST_(uint16_t, value);
  __asm__("" : "+r"(hidden));
#else
  volatile uint16_t hidden = KARAT_CAST_(uint16_t, value);
#endif
  return hidden;
}

/* Twelve divsteps of Bernstein and Yang, which the low bits of f and g decide.
 * They turn (f, g) into `matrix` times (f, g) / 2^12. `zeta` is -1/2 - delta.
 */
static KARAT_APART_ uint16_t karat_divsteps_(int16_t matrix[4], unsigned zeta,
                                             unsigned f, unsigned g) {
  unsigned u = 1, v = 0, p = 0, q = 1;
  unsigned char i;
  for (i = 0; i < 12; i++) {
    unsigned odd = karat_hidden_(0 - (g & 1));
    unsigned swap = karat_hidden_(0 - (zeta >> 15 & 1)) & odd;
    zeta = (zeta ^ swap) - 1;
    g += ((f & odd) ^ swap) - swap;
    p += ((u & odd) ^ swap) - swap;
    q += ((v & odd) ^ swap) - swap;
    f += g & swap;
    g >>= 1;
    u = 2 * (u + (p & swap));
    v = 2 * (v + (q & swap));
  }
  matrix[0] = KARAT_CAST_(int16_t, u);
  matrix[1] = KARAT_CAST_(int16_t, v);
  matrix[2] = KARAT_CAST_(int16_t, p);
  matrix[3] = KARAT_CAST_(int16_t, q);
  return KARAT_CAST_(uint16_t, zeta);
}

#define KARAT_ONE_ KARAT_CAST_(uint32_t, 0x1000000)

/* Twice that. For each entry x of the matrix, `w` gets 2^24 - x. */
static KARAT_APART_ uint16_t karat_batch_(uint32_t w[4], uint16_t zeta,
                                          const unsigned char *low_f,
                                          const unsigned char *low_g) {
  uint32_t f = karat_word_(low_f, 3), g = karat_word_(low_g, 3);
  int16_t a[4], b[4];
  uint16_t next[2];
  unsigned char i;
  zeta = karat_divsteps_(a, zeta, KARAT_CAST_(uint16_t, f),
                         KARAT_CAST_(uint16_t, g));
  for (i = 0; i < 2; i++)
    next[i] = KARAT_CAST_(uint16_t, (KARAT_CAST_(uint32_t, a[2 * i]) * f +
                                     KARAT_CAST_(uint32_t, a[2 * i + 1]) * g) >>
                                        8) >>
              4;
  zeta = karat_divsteps_(b, zeta, next[0], next[1]);
  for (i = 0; i < 4; i++)
    w[i] = KARAT_ONE_ -
           KARAT_CAST_(uint32_t, KARAT_CAST_(int32_t, b[i & 2]) * a[i & 1] +
                                     KARAT_CAST_(int32_t, b[i | 1]) * a[i | 2]);
  return zeta;
}

/* x = a, of n bytes, with zeros up to `size` bytes. */
static KARAT_APART_ void karat_widen_(unsigned char *x, size_t size,
                                      const void *a, size_t n) {
  while (size-- > 0)
    x[size] = size < n ? KARAT_READ_(a)[size] : 0;
}

/* 255 if the top bit of `byte` is set, or else 0. */
static inline unsigned char karat_sign_(unsigned char byte) {
  return KARAT_BYTE_(karat_hidden_(0U - (byte >> 7)));
}

/* (f, g) goes from (m, a) to (1, 0) or (-1, 0). Modulo m, (d, e) stays 2^24 / a
 * times that, and grows by at most m in each batch. All are two's complement in
 * `size` bytes, of which the top three make room for a matrix's entry.
 */
static KARAT_COPIED_ void karat_invert_(void *r, const void *a, const void *m,
                                        size_t n) {
  const size_t size = (n < 3 ? 3 : n) + (n > 128 ? 5 : 4), own = size - 3;
  KARAT_ROOM_(3 + 7 * size);
  unsigned char *d = room + 4, *f = d + 2 * size, *z = f + 2 * size;
  unsigned char *t = z + size, *sum = t + size;
  /* Pieter Wuille's bound on the divsteps, over 24 and rounded up. */
  unsigned left = KARAT_CAST_(
      unsigned,
      ((KARAT_CAST_(uint32_t, 45907) * 8 * n + 30179) / 19929 + 23) / 24);
  uint32_t w[4], inverse;
  uint16_t zeta = 0xffff;
  size_t i, carry;
  karat_wipe(d, 2 * size);
  d[size + 3] = 1;
  karat_widen_(f, size, m, n);
  karat_widen_(f + size, size, a, n);
  karat_widen_(z, size, m, n);
  inverse = 0 - karat_minv(z);
  do {
    unsigned char *x = f, rows = left ? 2 : 1;
    if (left) {
      zeta = karat_batch_(w, zeta, f, f + size);
    } else {
      /* One more division brings d or -d to within m + 1 below zero. */
      w[0] = KARAT_ONE_ - 1 + (karat_sign_(f[own]) & 2);
      w[1] = KARAT_ONE_;
      x = d;
    }
    for (;; x = d) {
      sum[0] = sum[1] = sum[2] = 0;
      karat_add(sum + 3, x, x + size, own);
      for (i = 0; i < rows; i++) {
        unsigned char *row = t + i * size;
        karat_mulsub(row, sum, x, w[2 * i], size);
        karat_mulsub(row, row, x + size, w[2 * i + 1], size);
      }
      /* Each number is written three bytes low, over the top of the last. */
      for (i = rows; i-- > 0;) {
        unsigned char *row = t + i * size, *out = x + i * size;
        if (x == f)
          karat_addword(out, row + 3, 0, own);
        else
          karat_mulsub(out - 3, row, z,
                       karat_word_(row, 3) * inverse % KARAT_ONE_, size);
        out[own] = out[own + 1] = out[own + 2] = karat_sign_(out[own - 1]);
      }
      if (x == d)
        break;
    }
  } while (left--);
  for (left = 0; left < 2; left++) {
    unsigned char negative = karat_sign_(d[own - 1]);
    for (carry = 0, i = 0; i < own; i++, carry >>= 8)
      d[i] = KARAT_BYTE_(carry += d[i] + KARAT_CAST_(size_t, z[i] & negative));
  }
  karat_widen_(KARAT_BYTES_(r), n, d, n);
  karat_wipe(room + 1, 3 + 7 * size);
  karat_wipe(w, sizeof w);
}

/* Fixed windows over Montgomery products. */
static KARAT_COPIED_ void karat_power_(void *r, const void *a, const void *e,
                                       size_t e_bytes, const void *m,
                                       size_t n) {
  const size_t count = 1U << KARAT_MODEXP_WINDOW;
  KARAT_ROOM_((count + 1) * n);
  unsigned char *table = room + 1, *factor = table + count * n, low[4];
  size_t i,
      windows = (8 * e_bytes + KARAT_MODEXP_WINDOW - 1) / KARAT_MODEXP_WINDOW;
  uint32_t minv;
  const unsigned char one = 1;
  karat_widen_(low, 4, m, n);
  minv = karat_minv(low);
  karat_widen_(factor, n, &one, 1);
  for (i = 0; i < count; i++)
    if (i < 2)
      karat_tomont(table + i * n, i ? a : factor, m, n);
    else if (i % 2 == 0)
      karat_montsqr(table + i * n, table + i / 2 * n, m, minv, n);
    else
      karat_montmul(table + i * n, table + (i - 1) * n, table + n, m, minv, n);
  karat_widen_(KARAT_BYTES_(r), n, table, n);
  for (i = windows; i-- > 0;) {
    size_t bit = i * KARAT_MODEXP_WINDOW, j;
    for (j = 0; j < KARAT_MODEXP_WINDOW && i + 1 < windows; j++)
      karat_montsqr(r, r, m, minv, n);
    karat_lookup(factor, table,
                 karat_window_(e, bit / 8, 256U >> bit % 8, e_bytes) % count,
                 count, n);
    karat_montmul(r, r, factor, m, minv, n);
  }
  karat_widen_(factor, n, &one, 1);
  karat_montmul(r, r, factor, m, minv, n);
  karat_wipe(table, count * n);
}

static KARAT_APART_ void karat_invert_any_(void *r, const void *a,
                                           const void *m, size_t n) {
  karat_invert_(r, a, m, n);
}

static KARAT_APART_ void karat_power_any_(void *r, const void *a, const void *e,
                                          size_t e_bytes, const void *m,
                                          size_t n) {
  karat_power_(r, a, e, e_bytes, m, n);
}

#if defined(__AVR__) && defined(__clang__)
#define KARAT_IS_CONSTANT_(n) __builtin_constant_p(n)
#else
#define KARAT_IS_CONSTANT_(n) 0
#endif

static KARAT_COPIED_ void karat_modinv(void *r, const void *a, const void *m,
                                       size_t n) {
  if (KARAT_IS_CONSTANT_(n))
    karat_invert_(r, a, m, n);
  else
    karat_invert_any_(r, a, m, n);
}

static KARAT_COPIED_ void karat_modexp(void *r, const void *a, const void *e,
                                       size_t e_bytes, const void *m,
                                       size_t n) {
  if (KARAT_IS_CONSTANT_(n))
    karat_power_(r, a, e, e_bytes, m, n);
  else
    karat_power_any_(r, a, e, e_bytes, m, n);
}

#undef KARAT_IS_CONSTANT_
#undef KARAT_ONE_
