// RUN: %at-each-level %s
// RUN: karat-cc -mmcu=atmega328p -O2 -S %includes %s -o - | FileCheck %s
// CHECK-NOT: ti3
// CHECK: __avr_udiv128:
#include "harness.h"

static void note128(u128 x) { note(&x, sizeof x); }
static void note_float(float x) { note(&x, sizeof x); }

int main(void) {
  for (u8 i = 0; i < 40; i++) {
    u128 a, b;
    draw(&a, sizeof a);
    draw(&b, sizeof b);
    b = (b >> 3 * i | 1) & ~(u128)2;
    note128(a / b);
    note128(a % b);
    note128((s128)a / (s128)b);
    note128((s128)a % -(s128)b);
    note128(a % 10);
    note_float(a >> 3 * i);
    note_float((s128)a >> 3 * i);
    note128((float)(a >> (1 + 3 * i)));
    note128((s128)(float)((s128)a >> (1 + 3 * i)));
    s32 product;
    note64(__builtin_mul_overflow((s32)a >> i / 2, (s32)b, &product));
    note64(product);
  }
  report("helpers");
  return 0;
}
