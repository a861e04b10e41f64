#include "Scale.h"

__attribute__((noinline)) int32_t scale(int32_t a, int32_t b) {
  return (int64_t)a * b >> 16;
}
