// Checks that (2^256 - 1)^2 is 2^512 - 2^257 + 1, and returns 0 if it is.
#include <karat.h>
#include <string.h>

__attribute__((noinline)) void mul256(uint8_t *r, const uint8_t *a,
                                      const uint8_t *b) {
  karat_mul(r, a, b, 32);
}

int main(void) {
  uint8_t a[32], square[64], expected[64] = {1};
  memset(a, 0xff, sizeof a);
  memset(expected + 32, 0xff, 32);
  expected[32] = 0xfe;
  mul256(square, a, a);
  return memcmp(square, expected, sizeof square) != 0;
}
