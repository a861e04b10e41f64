#include "dot.h"

int64_t dot(const int32_t *a, const int32_t *b, uint8_t count) {
  int64_t sum = 0;
  while (count--)
    sum += (int64_t)*a++ * *b++;
  return sum;
}
