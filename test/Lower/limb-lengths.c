// Where the length of a loop comes from, and which lengths get which kernel.
//
// RUN: %same-as-host %s -O2 -Rpass=karat 2>%t.remarks
// RUN: FileCheck %s --check-prefixes=CHECK,SPEED <%t.remarks
// RUN: %same-as-host %s -Os -g -Rpass=karat 2>%t.remarks
// RUN: FileCheck %s <%t.remarks

#include "harness.h"
#include <string.h>

#define ROWS(a, n, b, m)                                                       \
  for (int i = 0; i < (n) + (m); i++)                                          \
    r[i] = 0;                                                                  \
  for (int i = 0; i < (n); i++) {                                              \
    u16 sum = 0;                                                               \
    for (int j = 0; j < (m); j++, sum >>= 8)                                   \
      r[i + j] = sum += (u16)(a)[i] * (b)[j] + r[i + j];                       \
    r[i + (m)] = sum;                                                          \
  }

struct number {
  u8 length, digit[40];
};

// The stores might change the lengths, so each round loads them.
// CHECK-DAG: :[[#@LINE+2]]:{{.*}} product of two run-time lengths: {{.*}} is from 8 to
NOINLINE void reloads(u8 *r, const struct number *a, const struct number *b){
    ROWS(a -> digit, a->length, b->digit, b->length)}

// CHECK-DAG: :[[#@LINE+3]]:{{.*}} product of run-time length: {{.*}} is from 8 to
NOINLINE void in_bits(u8 *r, const u8 *a, const u8 *b, u16 bits) {
  const int n = (bits + 7) / 8;
  ROWS(a, n, b, n)
}

struct curve {
  const char *name;
  int bytes;
};
const struct curve curves[] = {{"short", 13}, {"long", 18}};

// SPEED-DAG: u208 = u104 * u104: {{.*}} if its length is 13
// SPEED-DAG: u288 = u144 * u144: {{.*}} if its length is 18
NOINLINE void from_table(u8 *r, const u8 *a, const u8 *b,
                         const struct curve *curve) {
  const int n = curve->bytes;
  ROWS(a, n, b, n)
}

// CHECK-DAG: :[[#@LINE+2]]:{{.*}} a product of any two lengths
NOINLINE void unequal(u8 *r, const u8 *a, u8 n, const u8 *b,
                      u8 m){ROWS(a, n, b, m)}

// CHECK-DAG: :[[#@LINE+4]]:{{.*}} a multiple added of any length
NOINLINE u8 row(u8 *r, const struct number *a, const u8 *factor) {
  u16 sum = 0;
  for (int i = 0; i < a->length; i++, sum >>= 8)
    r[i] = sum += (u16)a->digit[i] * *factor + r[i];
  return sum;
}

// CHECK-DAG: :[[#@LINE+4]]:{{.*}} a sum of any length
NOINLINE u8 to_end(u8 *r, const u8 *a, const u8 *end) {
  u16 sum = 0;
  for (; a != end; sum >>= 8, a++, r++)
    *r = sum += *a + *r;
  return sum;
}

static u8 r[700];
static struct number a, b;
static const struct curve *volatile chosen;
static volatile u8 one = 1;

int main(void) {
  for (u8 n = 0; n <= 40; n++) {
    draw(r, 80), draw(&a, sizeof a), draw(&b, sizeof b);
    a.length = n, b.length = n % 5 ? n : 40 - n;
    note64(row(r, &a, n % 3 ? b.digit : r + n / 2));
    note64(to_end(r, a.digit, a.digit + n));
    note(r, 80);
    reloads(r, &a, &b), note(r, 80);
    in_bits(r, a.digit, b.digit, n * 8 - n % 7 * (n > 0)), note(r, 80);
    unequal(r, a.digit, n, b.digit, 17 + n % 9 * one), note(r, 80);
    chosen = &curves[n % 2];
    from_table(r, a.digit, b.digit, chosen), note(r, 80);

    // The result covers the lengths themselves.
    struct number *inside = (struct number *)(r + n / 2);
    memset(r, 1, sizeof r);
    inside->length = n;
    note64(row(r, inside, r + 600));
    inside->length = n;
    reloads(r, inside, &b), note(r, 120);
    report("lengths");
  }
  return 0;
}
