// A fourth-order Butterworth low-pass filter in floats, as two sections.
#include "filter.h"

struct section {
  float b0, b1, b2, a1, a2;
  float z1, z2;
};

struct section sections[2] = {
    {0.0618852F, 0.1237704F, 0.0618852F, -1.0485996F, 0.2961404F, 0, 0},
    {0.0779563F, 0.1559127F, 0.0779563F, -1.3209134F, 0.6327388F, 0, 0}};

static float step(struct section *s, float x) {
  float y = s->b0 * x + s->z1;
  s->z1 = s->b1 * x - s->a1 * y + s->z2;
  s->z2 = s->b2 * x - s->a2 * y;
  return y;
}

void filter(int16_t *output, const int16_t *input) {
  for (uint8_t i = 0; i < SAMPLES; i++) {
    float x = input[i];
    for (uint8_t k = 0; k < 2; k++)
      x = step(&sections[k], x);
    output[i] = (int16_t)(x * 16);
  }
}
