// RUN: %at-each-level %s
// RUN: %at-each-level %s -mmcu=atmega2560
// RUN: karat-cc -mmcu=atxmega128a1 -O2 -S %includes %s -o - | FileCheck %s
#include "harness.h"

#include <stdarg.h>
#include <stdio.h>

char text[40];

// Kernels among the arguments, in functions with no frame.
NOINLINE int tenths(s16 t) { return sprintf(text, "%d.%d", t / 10, t % 10); }
NOINLINE int seconds(u32 ms) {
  return sprintf(text, "%lu.%03lu", ms / 1000UL, ms % 1000UL);
}
// The choice splits the block in which the arguments are stored.
NOINLINE int chosen(u16 a, u16 b) {
  return sprintf(text, "%u %u %u", a, a < b ? a / 7 : 3, b >> (a & 7));
}

// Two bytes of Y, three of the return address, and the free byte at SP.
// CHECK-LABEL: last:
// CHECK: ldd r24, Y+6
NOINLINE u8 last(u64 a, u64 b, u16 c, u8 d) { return d; }

NOINLINE int with_array(u8 n, u32 x) {
  u8 bytes[n];
  draw(bytes, n);
  int length = sprintf(text, "%lu %u", x / 10UL, bytes[0]);
  note(bytes, n);
  return length;
}

struct odd {
  u8 bytes[67];
};
NOINLINE void gather(u8 count, int unused, ...) {
  va_list list;
  va_start(list, unused);
  while (count--) {
    struct odd next = va_arg(list, struct odd);
    note(&next, sizeof next);
    note64(va_arg(list, u32));
  }
  va_end(list);
}

int main(void) {
  for (u8 i = 0; i < 20; i++) {
    u64 a = draw64(), b = draw64();
    note(text, tenths(a));
    note(text, seconds(a));
    note(text, chosen(a, b));
    note64(last(a, b, 0, b >> 8));
    note(text, with_array(1 + i, b));
    struct odd big;
    draw(&big, sizeof big);
    gather(2, 0, big, (u32)a, big, (u32)b);
  }
  report("arguments");
  return 0;
}
