// A limb loop and wide products are chosen together, within one budget.
// DEFINE: %{kernels} = llvm-nm -S -t d %t.o \
// DEFINE:   | awk '/__karat_|[Tt] wide/ { sum += $2 } END { print sum + 0 }'
// RUN: for budget in 6820 3500 2000; do \
// RUN:   %same-as-host %s -O2 -Xclang -mllvm -Xclang -karat-flash-budget=$budget && \
// RUN:   test $(%{kernels}) -le $budget -a $(%{kernels}) -gt $((budget / 3)) || exit 1; \
// RUN: done
#include "harness.h"

NOINLINE void rows(u16 *restrict r, const u16 *a, const u16 *b) {
  for (int i = 0; i < 32; i++)
    r[i] = 0;
  for (int i = 0; i < 16; i++) {
    u32 sum = 0;
    for (int j = 0; j < 16; j++, sum >>= 16)
      r[i + j] = sum += (u32)a[i] * b[j] + r[i + j];
    r[i + 16] = sum;
  }
}

NOINLINE void wide(u128 *restrict r, const u128 *a, const u128 *b) {
  *r = *a * *b;
}

int main(void) {
  for (u8 i = 0; i < 10; i++) {
    u16 a[16], b[16], r[32];
    u128 x[3];
    draw(a, sizeof a);
    draw(b, sizeof b);
    draw(x, sizeof x);
    rows(r, a, b);
    wide(x, x + 1, x + 2);
    note(r, sizeof r);
    note(x, sizeof x);
  }
  report("budget");
  return 0;
}
