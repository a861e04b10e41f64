// The optimizer on bytes, and what it must leave as it is.
// RUN: %at-each-level %s
// RUN: %karat-cc -O2 -S -Rpass-missed=karat %s -o - 2>%t.remarks | FileCheck %s
// RUN: not grep "machine code" %t.remarks
// RUN: karat-cc -mmcu=atmega1284p -Os -flto %includes %s %S/../Inputs/harness.c -o %t.elf
// RUN: karat run --time=mix,filter %t.elf 2>&1 | FileCheck %s --check-prefix=TIME
// TIME: mix: {{[0-6][0-9][0-9][0-9]}} cycles
// TIME: filter: {{1[0-2][0-4][0-9]|1[01][0-9][0-9]}} cycles
#include "harness.h"

// The pointers and the sum stay in registers, and r1 is cleared once.
// CHECK-LABEL: filter:
// CHECK: Loop Header
// CHECK-NOT: {{call|clr r1$|push|Y\+}}
// CHECK: brne
// CHECK: clr r1{{$}}
NOINLINE s32 filter(const s16 *a, const s16 *b, u8 n) {
  u32 sum = 0;
  while (n--)
    sum += (s32)*a++ * *b++;
  return sum;
}

// Both bytes of both reads stay, though one byte is all that is used.
// CHECK-LABEL: poll:
// CHECK-COUNT-4: lds
volatile u16 port = 0x1234;
NOINLINE u8 poll(void) { return (void)port, port; }

// A frame of more than 64 bytes, with no product in its function.
// CHECK-LABEL: mix:
// CHECK: Loop Header
// CHECK-NOT: in r0, 63
// CHECK-COUNT-48: eor
// clang-format off
#define EACH(F)                                                                \
  F(0, 1, 2) F(1, 2, 3) F(2, 3, 4) F(3, 4, 5) F(4, 5, 6) F(5, 6, 7)            \
  F(6, 7, 8) F(7, 8, 9) F(8, 9, 10) F(9, 10, 11) F(10, 11, 0) F(11, 0, 1)
// clang-format on
#define LOAD(i, j, k) u64 v##i = state[i];
#define STEP(i, j, k) v##i ^= ~v##j & v##k;
#define STORE(i, j, k) state[i] = v##i;
NOINLINE void mix(u64 *state, u8 rounds) {
  EACH(LOAD)
  while (rounds--) {
    EACH(STEP)
  }
  EACH(STORE)
}

int main(void) {
  static u64 state[16];
  for (u8 i = 0; i < 10; i++) {
    draw(state, sizeof state);
    mix(state, 6 + !port);
    note(state, sizeof state);
    note64(filter((s16 *)state, (s16 *)state + 32, 32 - !port));
  }
  note64(poll());
  report("bytes");
  return 0;
}
