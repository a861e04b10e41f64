// Loops take their kernels at lengths that the program does not show, and that
// are no common size of a key.
//
// RUN: %same-as-host %s -O2 -g
// RUN: karat run %t.elf --time=$(sed -n 's/^BUDGET(\([a-z0-9_]*\),.*/\1/p' %s \
// RUN:   | paste -sd,) 2> %t.timed
// RUN: %python %S/Inputs/within_budgets.py %s %t.timed

#include "harness.h"

// Gives the cycles and bytes of stack that a function may take.
#define BUDGET(name, cycles, stack) NOINLINE

static inline void by_columns(u8 *r, const u8 *a, int n, const u8 *b, int m) {
  u32 sum = 0;
  for (int k = 0; k < n + m; k++, sum >>= 8) {
    for (int i = k < m ? 0 : k - m + 1; i <= k && i < n; i++)
      sum += (u16)a[i] * b[k - i];
    r[k] = sum;
  }
}

BUDGET(equal, 12200, 38) void equal(u8 *r, const u8 *a, const u8 *b, int n) {
  by_columns(r, a, n, b, n);
}

BUDGET(unequal, 12760, 54)
void unequal(u8 *r, const u8 *a, int n, const u8 *b, int m) {
  by_columns(r, a, n, b, m);
}

// Only the upper half is kept.
BUDGET(upper, 12650, 141) void upper(u8 *r, const u8 *a, const u8 *b, int n) {
  u32 sum = 0;
  for (int k = 0; k < 2 * n; k++, sum >>= 8) {
    for (int i = k < n ? 0 : k - n + 1; i <= k && i < n; i++)
      sum += (u16)a[i] * b[k - i];
    if (k >= n)
      r[k - n] = sum;
  }
}

BUDGET(halve, 291, 0) void halve(u8 *x, int n) {
  for (u8 carry = 0; n--;) {
    const u8 limb = x[n];
    x[n] = limb >> 1 | carry, carry = limb << 7;
  }
}

BUDGET(less, 287, 0) u8 less(const u8 *a, const u8 *b, int n) {
  u8 borrow = 0;
  for (int i = 0; i < n; i++)
    borrow = (u16)(a[i] - b[i] - borrow) >> 8 & 1;
  return borrow;
}

BUDGET(short_row, 988, 10) u16 short_row(u16 *r, const u16 *b, u16 k, int n) {
  u16 carry = 0;
  for (int i = 0; i < n; i++) {
    const u32 sum = (u32)b[i] * k + r[i] + carry;
    r[i] = sum & 0x7fff, carry = sum >> 15;
  }
  return carry;
}

// The loop that stays for overlap must not make this save its registers.
BUDGET(difference, 435, 6)
u8 difference(u32 *r, const u32 *a, const u32 *b, u8 n) {
  u32 borrow = 0;
  for (u8 i = 0; i < n; i++) {
    const u32 limb = a[i] - b[i] - borrow;
    if (limb != a[i])
      borrow = limb > a[i];
    r[i] = limb;
  }
  return borrow;
}

static volatile int length = 44;

int main(void) {
  static u16 r[48], a[24], b[24];
  static u32 words[3][11];
  u8 *to = (u8 *)r, *x = (u8 *)a, *y = (u8 *)b;
  for (u8 round = 0; round < 8; round++) {
    draw(a, sizeof a), draw(b, sizeof b);
    equal(to, x, y, length), note(r, sizeof r);
    unequal(to, x, length, y, length - 4), note(r, sizeof r);
    upper(to, x, y, length), note(r, sizeof r);
    halve(to, length);
    draw(words, sizeof words);
    note64(difference(words[0], words[1], words[2], length / 4));
    note(words, sizeof words);
    note64(less(x, y, length));
    note64(short_row(r, b, a[0], length / 2)), note(r, sizeof r);
  }
  report("lengths");
  return 0;
}
