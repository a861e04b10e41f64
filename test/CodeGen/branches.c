// Selections, comparisons of wide numbers, tests of bits, and calls at the end.
// RUN: %at-each-level %s
// RUN: %karat-cc -Os -S %s -o - | FileCheck %s
// RUN: karat-cc -mmcu=atmega1284p -Os %includes %s %S/../Inputs/harness.c -o %t.elf
// RUN: karat run --time=divide,both %t.elf 2>&1 | FileCheck %s --check-prefix=TIME
// TIME: divide: {{[0-9]+}} to 344 cycles
// TIME: both: {{[0-9]+}} to 6{{[0-4][0-9]}} cycles
#include "harness.h"

// CHECK-LABEL: divide:
// CHECK: cp r
// CHECK-COUNT-3: cpc
// CHECK-NEXT: brlo
// CHECK-NEXT: bb
// CHECK: sub r
NOINLINE u16 divide(u32 a, u32 b) {
  u16 q = 0;
  for (u16 bit = 0x8000; bit; bit >>= 1) {
    if (a >= b)
      a -= b, q |= bit;
    a <<= 1;
  }
  return q;
}

// CHECK-LABEL: both:
// CHECK: call __udivmodsi4
// CHECK-NOT: {{mul|call}}
// CHECK: ret
NOINLINE u32 both(u32 a, u32 b) { return a / b + a % b; }

NOINLINE s32 clamp(s32 x, s32 low, s32 high) {
  return x < low ? low : x > high ? high : x;
}
NOINLINE u64 spread(s64 a, s64 b) { return a < b ? (u64)b - a : (u64)a - b; }
NOINLINE u32 chained(u32 a, u32 b, u8 c) {
  u32 x = c ? a : b + 1, y = c ? b : x ^ a;
  return (c ? x + y : y) - (a > b ? a - b : 0);
}

static u8 seen;
NOINLINE void see(void) { seen++; }

// CHECK-LABEL: if_set:
// CHECK: sbr{{[cs]}} r24, 3
// CHECK: jmp see
NOINLINE void if_set(u8 flags) {
  if (flags & 8)
    see();
  seen += flags;
  see();
}

// The element's address is computed once.
// CHECK-LABEL: element:
// CHECK: subi
// CHECK-NOT: subi
// CHECK: ret
struct {
  u32 first, second;
} table[4];
NOINLINE u32 element(u8 i) { return table[i].first ^ table[i].second; }

int main(void) {
  draw(table, sizeof table);
  for (u8 i = 0; i < 200; i++) {
    u64 a = draw64(), b = i % 8 ? draw64() : a;
    note64(divide(a, b)), note64(both(a, (u32)b | 1));
    note64(clamp(a, b, b >> 32)), note64(spread(a, b));
    note64(chained(a, b, i & 1)), note64(element(i % 4));
    if_set(a);
  }
  note64(divide(-1, 0)), note64(seen);
  report("branches");
  return 0;
}
