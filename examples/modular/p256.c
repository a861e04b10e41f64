// Jacobian coordinates, and a window of four bits whose digits are all odd, so
// that every round does the same.
#include "p256.h"

#include <karat.h>
#include <string.h>

#define OUTLINE static __attribute__((noinline))

enum { BYTES = 32, MULTIPLES = 8 };
// The most stack that the functions below p256_agree() take.
enum { STACK_BYTES = 1350 };
// Below p, lowest byte first.
typedef uint8_t element[BYTES];
// Stands for (x / z^2, y / z^3).
typedef struct {
  element x, y, z;
} point;

// 2^256 - 2^224 + 2^192 + 2^96 - 1. The plugin makes kernels for these bytes.
static const element p = {0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff,
                          0xff, 0xff, 0xff, 0xff, 0x00, 0x00, 0x00, 0x00,
                          0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
                          0x01, 0x00, 0x00, 0x00, 0xff, 0xff, 0xff, 0xff};
static const element order = {0x51, 0x25, 0x63, 0xfc, 0xc2, 0xca, 0xb9, 0xf3,
                              0x84, 0x9e, 0x17, 0xa7, 0xad, 0xfa, 0xe6, 0xbc,
                              0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff,
                              0x00, 0x00, 0x00, 0x00, 0xff, 0xff, 0xff, 0xff};
// The curve is y^2 = x^3 - 3x + b.
static const element b = {0x4b, 0x60, 0xd2, 0x27, 0x3e, 0x3c, 0xce, 0x3b,
                          0xf6, 0xb0, 0x53, 0xcc, 0xb0, 0x06, 0x1d, 0x65,
                          0xbc, 0x86, 0x98, 0x76, 0x55, 0xbd, 0xeb, 0xb3,
                          0xe7, 0x93, 0x3a, 0xaa, 0xd8, 0x35, 0xc6, 0x5a};

#define multiply(r, a, b) karat_modmul(r, a, b, p, BYTES)
#define square(r, a) karat_modsqr(r, a, p, BYTES)
#define add(r, a, b) karat_modadd(r, a, b, p, BYTES)
#define subtract(r, a, b) karat_modsub(r, a, b, p, BYTES)

OUTLINE void double_point(point *q) {
  element slope, t;
  square(t, q->z);
  subtract(slope, q->x, t);
  add(t, q->x, t);
  multiply(t, slope, t);
  add(slope, t, t);
  add(slope, slope, t); // 3 (x^2 - z^4)
  add(q->y, q->y, q->y);
  multiply(q->z, q->y, q->z);
  square(q->y, q->y); // 4 y^2
  multiply(t, q->x, q->y);
  square(q->x, slope);
  subtract(q->x, q->x, t);
  subtract(q->x, q->x, t);
  subtract(t, t, q->x);
  multiply(slope, slope, t);
  square(q->y, q->y);
  // Half of that is 8 y^4. Adding p makes an odd number even.
  memset(t, 0, BYTES);
  karat_cmov(t, p, q->y[0], BYTES);
  uint8_t carry = karat_add(t, t, q->y, BYTES);
  karat_shr(t, t, 1, BYTES);
  t[BYTES - 1] |= carry << 7;
  subtract(q->y, slope, t);
}

// q += s, for points with different x. Otherwise z becomes zero. It destroys s.
OUTLINE void add_points(point *q, point *s) {
  element t;
  // Both get the product of their z.
  square(t, q->z);
  multiply(s->x, s->x, t);
  multiply(t, t, q->z);
  multiply(s->y, s->y, t);
  square(t, s->z);
  multiply(q->x, q->x, t);
  multiply(t, t, s->z);
  multiply(q->y, q->y, t);
  multiply(q->z, q->z, s->z);

  uint8_t *run = s->x, *rise = s->y, *start = s->z;
  subtract(run, s->x, q->x);
  subtract(rise, s->y, q->y);
  multiply(q->z, q->z, run);
  square(t, run);
  multiply(start, q->x, t);
  multiply(t, t, run);
  square(q->x, rise);
  subtract(q->x, q->x, t);
  subtract(q->x, q->x, start);
  subtract(q->x, q->x, start);
  multiply(q->y, q->y, t);
  subtract(t, start, q->x);
  multiply(t, t, rise);
  subtract(q->y, t, q->y);
}

// q = k q, for an odd k below the order. Bits 4i + 1 to 4i + 4 of k, read as w,
// give the digit 2w - 15. The top digit has a one for its missing bit.
OUTLINE void scale(point *q, const element k) {
  point odd[MULTIPLES], s;
  odd[0] = *q;
  double_point(q);
  for (uint8_t i = 1; i < MULTIPLES; i++) {
    odd[i] = odd[i - 1];
    s = *q;
    add_points(&odd[i], &s);
  }

  karat_lookup(q, odd, k[BYTES - 1] >> 5, MULTIPLES, sizeof s);
  for (uint8_t i = 2 * BYTES - 1; i-- > 0;) {
    for (uint8_t times = 0; times < 4; times++)
      double_point(q);
    uint8_t w = i % 2 ? k[i / 2] >> 5 | k[i / 2 + 1] << 3 : k[i / 2] >> 1;
    uint8_t negative = (w >> 3 & 1) - 1;
    element minus_y = {0};
    karat_lookup(&s, odd, (w ^ negative) & 7, MULTIPLES, sizeof s);
    subtract(minus_y, minus_y, s.y);
    karat_cmov(s.y, minus_y, negative, BYTES);
    if (i == 0)
      odd[0] = *q;
    add_points(q, &s);
  }

  // Only the last sum can be of two equal points.
  double_point(&odd[0]);
  karat_cmov(q, &odd[0], karat_is_zero(q->z, BYTES), sizeof s);
}

OUTLINE bool is_on_curve(const point *q) {
  element t, u;
  if (!karat_less(q->x, p, BYTES) || !karat_less(q->y, p, BYTES))
    return false;
  square(t, q->x);
  multiply(t, t, q->x);
  for (uint8_t times = 0; times < 3; times++)
    subtract(t, t, q->x);
  add(t, t, b);
  square(u, q->y);
  return memcmp(t, u, BYTES) == 0;
}

// The inverse runs once, so loops will do.
KARAT_FOR_SIZE static void invert(element r) { karat_modinv(r, r, p, BYTES); }

OUTLINE bool agree(uint8_t *shared, const uint8_t *secret, const uint8_t *x,
                   const uint8_t *y) {
  point q = {.z = {1}};
  element k;
  karat_from_be(k, secret, BYTES);
  karat_from_be(q.x, x, BYTES);
  karat_from_be(q.y, y, BYTES);
  if (karat_is_zero(k, BYTES) || !karat_less(k, order, BYTES) ||
      !is_on_curve(&q))
    return false;

  // One of k and -k is odd, and both give the same x.
  karat_sub(shared, order, k, BYTES);
  karat_cmov(k, shared, ~k[0], BYTES);
  scale(&q, k);
  invert(q.z);
  square(q.z, q.z);
  multiply(q.x, q.x, q.z);
  karat_to_be(shared, q.x, BYTES);
  return true;
}

bool p256_agree(uint8_t shared[32], const uint8_t secret[32],
                const uint8_t x[32], const uint8_t y[32]) {
  bool valid = agree(shared, secret, x, y);
  karat_wipe_stack(STACK_BYTES);
  return valid;
}
