// The filter of float.c in Q16.16.
#include "filter.h"

#ifdef WITH_LIBRARY
// karat gen --library=Fast --runtime q16_16
#include <Fast.h>
#define times karat_q16_16
#else
static int32_t times(int32_t a, int32_t b) { return (int64_t)a * b >> 16; }
#endif

struct section {
  int32_t b0, b1, b2, a1, a2;
  int32_t z1, z2;
};

struct section sections[2] = {{4056, 8111, 4056, -68721, 19408, 0, 0},
                              {5109, 10218, 5109, -86567, 41467, 0, 0}};

static int32_t step(struct section *s, int32_t x) {
  int32_t y = times(s->b0, x) + s->z1;
  s->z1 = times(s->b1, x) - times(s->a1, y) + s->z2;
  s->z2 = times(s->b2, x) - times(s->a2, y);
  return y;
}

void filter(int16_t *output, const int16_t *input) {
  for (uint8_t i = 0; i < SAMPLES; i++) {
    int32_t x = input[i] * 65536L;
    for (uint8_t k = 0; k < 2; k++)
      x = step(&sections[k], x);
    output[i] = (int16_t)(x >> 12);
  }
}
