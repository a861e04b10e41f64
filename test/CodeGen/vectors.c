// RUN: %at-each-level %s
#include "harness.h"

#define CHECK(element)                                                         \
  {                                                                            \
    typedef element vector __attribute__((vector_size(4 * sizeof(element))));  \
    vector a, b;                                                               \
    draw(&a, sizeof a);                                                        \
    draw(&b, sizeof b);                                                        \
    vector results[] = {(a & 1) << (b & 3), a >> (b & 7), a / ((b | 1) & ~2),  \
                        a % 7, a > b};                                         \
    results[4][b[0] & 3] = a[b[1] & 3];                                        \
    note(results, sizeof results);                                             \
  }

NOINLINE void aligned(u8 n) {
  _Alignas(32) u8 fixed[3];
  u8 *varying = __builtin_alloca_with_align(n, 8 * 16);
  volatile uintptr_t at[] = {(uintptr_t)fixed, (uintptr_t)varying};
  draw(fixed, 3);
  draw(varying, n);
  note64(at[0] % 32 + at[1] % 16);
  note(fixed, 3);
  note(varying, n);
}

int main(void) {
  for (u8 i = 0; i < 10; i++) {
    CHECK(u8) CHECK(s16) CHECK(s32) CHECK(u64) aligned(1 + i);
  }
  report("vectors");
  return 0;
}
