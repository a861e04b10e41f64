// Source with no branch on its data gets none, at any level.
// RUN: %at-each-level %s
// RUN: for level in -O0 -O1 -O2 -O3 -Os -Oz "-O2 -flto" "-Os -flto"; do \
// RUN:   karat-cc -mmcu=atmega1284p $level %includes %s %S/../Inputs/harness.c -o %t.elf; \
// RUN:   karat run --time=secret %t.elf 2>&1 | FileCheck %s; \
// RUN: done
// CHECK: secret: {{[0-9]+}} cycles
//
// Stock clang makes branches of them.
// RUN: karat-cc --no-karat -mmcu=atmega1284p -O2 %includes %s %S/../Inputs/harness.c -o %t.elf
// RUN: karat run --time=secret %t.elf 2>&1 | FileCheck %s --check-prefix=STOCK
// STOCK: secret: {{[0-9]+}} to
//
// A bit of a port is still changed by one instruction, when inlining shows which.
// RUN: %karat-cc -Os -S %s -o - | FileCheck %s --check-prefix=PORT
// PORT-LABEL: lamp_off:
// PORT: cbi 5, 5
// PORT-NOT: __karat_zero
#include "harness.h"

#ifdef __AVR__
static void keep(volatile u8 *port, u8 bits) { *port &= bits; }
void lamp_off(void) { keep((volatile u8 *)0x25, 0xdf); }
#endif

static u32 nonzero(u32 x) { return (x | -x) >> 31; }
static u32 mux(u32 bit, u32 x, u32 y) { return y ^ (-bit & (x ^ y)); }
static u32 greater(u32 x, u32 y) {
  u32 z = y - x;
  return (z ^ ((x ^ y) & (x ^ z))) >> 31;
}
static u8 mask_of(u8 bit) { return bit - 1; }
static void move_if(u8 *r, const u8 *a, u8 mask) {
  for (u8 i = 0; i < 8; i++)
    r[i] ^= (r[i] ^ a[i]) & mask;
}
NOINLINE static _Bool below(s16 a, s16 b) { return a < b; }

u64 out[20];
NOINLINE void secret(u64 a, u64 b) {
  u32 x = a, y = b, sign = (s32)x >> 31;
  s16 h = a;
  out[0] = mux(nonzero(x), y, b >> 32);
  out[1] = mux(greater(x, y), x, y);
  out[2] = x - (y & -(u32)(x >= y));
  out[3] = (x ^ sign) - sign;
  out[4] = (s16)(h + ((h >> 15) & 3329));
  out[5] = (u8)((u8)a << 1 ^ (-((u8)a >> 7) & 0x1b));
  out[6] = y * (x & 1);
  out[7] = y | sign;
  out[8] = (a + b < a) + (x == y) + ((s64)a <= (s64)b) + !h;
  out[9] = ((x < y) & (h != 5)) | ((u8)a > (u8)b);
  out[10] = below(a, b);
  out[11] = a & -(u64)(a > b);
  out[12] = (u16)(((u8)(a ^ b) - 1) >> 8) & (u16)y;
  out[13] = (a << 13 | a >> 51) + ((s64)b >> 21);
  out[14] = y ^ ((x ^ y) & -(u32)((s32)x < (s32)y));
  out[15] = (u128)a << 8 < ((u128)b << 8 | 1);
  move_if((u8 *)&out[16], (u8 *)&out[1], mask_of(a & 1));
  move_if((u8 *)&out[17], (u8 *)&out[2], -nonzero(y));
}

int main(void) {
  for (u8 i = 0; i < 100; i++) {
    u64 a = i % 7 ? draw64() : 0;
    secret(a, i % 5 ? draw64() : a);
    note(out, sizeof out);
  }
  report("masks");
  return 0;
}
