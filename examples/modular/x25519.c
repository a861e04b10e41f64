// The Montgomery ladder of RFC 7748, on the lazy operations of karat.h.
#include "x25519.h"

#include <karat.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define OUTLINE static __attribute__((noinline))

enum { BYTES = 32, TOP = BYTES - 1, A24 = 121665 };
// The most stack that the functions below x25519() take.
enum { STACK_BYTES = 480 };
// Any 32 bytes, which count modulo p.
typedef uint8_t element[BYTES];
typedef struct {
  element x, z;
} point;

// 2^255 - 19. The plugin sees these bytes, and makes kernels for them.
static const element p = {0xed, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff,
                          0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff,
                          0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff,
                          0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f};

#define multiply(r, a, b) karat_modmul_lazy(r, a, b, p, BYTES)
#define square(r, a) karat_modsqr_lazy(r, a, p, BYTES)
#define add(r, a, b) karat_modadd_lazy(r, a, b, p, BYTES)
#define subtract(r, a, b) karat_modsub_lazy(r, a, b, p, BYTES)

// r = r + 2^256 * above, by 2^255 = 19.
INLINE void fold(element r, uint32_t above) {
  uint32_t wrapped = 19 * (2 * above + (r[TOP] >> 7));
  r[TOP] &= 127;
  karat_addword(r, r, wrapped, BYTES);
}

// Brings r below p. It runs twice, so loops will do.
KARAT_FOR_SIZE static void freeze(element r) {
  element less;
  fold(r, 0);
  karat_cmov(r, less, karat_sub(less, r, p, BYTES) ^ 1, BYTES);
}

// result = scalar * (u, 1). Each round adds q and `next`, which are (u, 1)
// apart, and doubles the one that the next bit chooses.
OUTLINE void ladder(point *result, const uint8_t scalar[32], const element u) {
  // For q and for `next`: x + z in x, and x - z in z.
  point q, next, sums[2];
  memcpy(q.x, u, BYTES);
  memset(q.z, 0, BYTES);
  q.z[0] = 1;
  next = q;

  // Bit 254 counts as one, and the last three as zero. They need no sum.
  uint8_t last = 0, bits = scalar[TOP] << 1 | 0x80;
  for (uint8_t i = 255; i-- > 0; bits <<= 1) {
    if (i % 8 == 7)
      bits = scalar[i / 8] & (i == 7 ? 0xf8 : 0xff);
    add(sums[0].x, q.x, q.z);
    subtract(sums[0].z, q.x, q.z);
    add(sums[1].x, next.x, next.z);
    subtract(sums[1].z, next.x, next.z);
    if (i >= 3 && i < 254) {
      multiply(q.x, sums[1].z, sums[0].x);
      multiply(q.z, sums[1].x, sums[0].z);
      add(next.x, q.x, q.z);
      subtract(next.z, q.x, q.z);
      square(next.x, next.x);
      square(next.z, next.z);
      multiply(next.z, next.z, u);
    }

    // This address depends on the scalar. An AVR has no cache, so its time does
    // not, but its power may. Where that matters, choose with karat_cmov.
    point *s = &sums[(bits ^ last) >> 7];
    last = bits;
    square(s->x, s->x);
    square(s->z, s->z);
    multiply(q.x, s->x, s->z);
    subtract(s->z, s->x, s->z);
    fold(s->x, karat_muladd(s->x, s->x, s->z, A24, BYTES));
    multiply(q.z, s->x, s->z);
  }
  *result = q;
}

OUTLINE void divide(element r, point *q) {
  freeze(q->z);
  karat_modinv(q->z, q->z, p, BYTES);
  multiply(r, q->x, q->z);
  freeze(r);
}

void x25519(uint8_t out[32], const uint8_t scalar[32], const uint8_t u[32]) {
  element base;
  point q;
  memcpy(base, u, BYTES);
  base[TOP] &= 127;
  ladder(&q, scalar, base);
  divide(out, &q);
  karat_wipe(&q, sizeof q);
  karat_wipe_stack(STACK_BYTES);
}
