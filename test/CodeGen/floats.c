// RUN: %at-each-level %s
// RUN: %at-each-level %s -fno-math-errno
#include "harness.h"

#include <math.h>

volatile float values[] = {-2.5f, -0.75f, 0, 1.5f, 4, 9.25f, NAN, INFINITY};

int main(void) {
  for (u8 i = 0; i < 8; i++)
    for (u8 j = 0; j < 8; j++) {
      float x = values[i], y = values[j];
      note64(__builtin_isunordered(x, y));
      note64(__builtin_isunordered(x, y) || x == y);
      note64(__builtin_islessgreater(x, y));
      note64(!(x < y) + 2 * !(x >= y) + 4 * !!isfinite(x));
      if (i >= 6 || j >= 6)
        continue;
      // Each of these is exact, in a `double` of either size.
      float results[] = {floor(x),
                         ceil(x),
                         round(x),
                         trunc(x),
                         fmin(x, y),
                         fmax(x, y),
                         fmod(x, 2),
                         fabs(x),
                         fdim(x, y),
                         copysign(x, y),
                         ldexp(x, j),
                         lround(x),
                         round(pow(2, floor(y))),
                         round(pow(fabs(x), 3))};
      for (u8 k = 0; k < sizeof results / sizeof *results; k++)
        note64((s32)(results[k] * 4));
    }
  report("floats");
  return 0;
}
