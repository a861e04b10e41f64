// Returns 0 if a Q16.16 product is right. An Arduino sketch builds in the same
// way, with `framework = arduino` in platformio.ini.
#include <stdint.h>

__attribute__((noinline)) int32_t q16_16(int32_t a, int32_t b) {
  return (int64_t)a * b >> 16;
}

static volatile int32_t pi = 205887, e = 178145;

int main(void) { return q16_16(pi, e) != 559657; }
