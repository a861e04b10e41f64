// Y has to move while both the carry and r0 are live.
// DEFINE: %{llc} = llc -load=%plugin -mcpu=atmega1284p \
// DEFINE:   -karat-repairs-only -start-before=prologepilog %S/Inputs/frame-window.mir
// RUN: %{llc} -o - | FileCheck %s
// RUN: %{llc} -filetype=obj -o %t.o
// RUN: %stock-cc -O1 -c %s -o %t.main.o
// RUN: %stock-cc -O1 -c %S/../Inputs/harness.c -o %t.harness.o
// RUN: %link %t.o %t.main.o %t.harness.o -o %t.elf
// RUN: %host-cc %s %S/../Inputs/harness.c -o %t.host
// RUN: %t.host > %t.expected
// RUN: karat run %t.elf | diff %t.expected -
//
// CHECK: mul r24, r22
// CHECK: push r0
// CHECK-NEXT: in r0, 63
// CHECK-NEXT: subi r28
// CHECK-NEXT: sbci r29
// CHECK-NEXT: out 63, r0
// CHECK-NEXT: pop r0
// CHECK: adc r24, r0
#include "harness.h"

u8 crowded(u8 a, u8 b, u8 c, u8 frame[256]);

#ifndef __AVR__
u8 crowded(u8 a, u8 b, u8 c, u8 frame[256]) {
  return a * b + b + c + (b + c > 255);
}
#endif

int main(void) {
  static u8 frame[256];
  for (u8 i = 0; i < 100; i++) {
    u64 x = draw64();
    note64(crowded(x, x >> 8, x >> 16, frame));
  }
  report("window");
  return 0;
}
