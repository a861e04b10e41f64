// AVR_ONLY: the exit status is the number of the check that failed.
// RUN: %at-each-level %s
// RUN: karat-cc -mmcu=atmega328p -O2 -S %includes %s -o - \
// RUN:   -mllvm -print-after=karat-asm-pairs 2>&1 | FileCheck %s
#include "harness.h"

#include <avr/io.h>

volatile u64 in = 0x8877665544332211;

// CHECK-LABEL: Machine code for function product
// CHECK: INLINEASM {{.*}}regdef:DREGSMOVW
NOINLINE u16 product(u8 a, u8 b) {
  u16 r;
  __asm__("mul %1, %2\n movw %0, r0\n clr r1" : "=r"(r) : "r"(a), "r"(b));
  return r;
}

NOINLINE u64 rotate(u64 x) {
  u64 r;
  __asm__("movw %A0, %G1\n movw %C0, %A1\n movw %E0, %C1\n movw %G0, %E1"
          : "=&r"(r)
          : "r"(x));
  return r;
}

NOINLINE float negate(float x, u8 *top) {
  __asm__("subi %D[x], 0x80\n mov %[top], %D[x]"
          : [top] "=r"(*top), [x] "+d"(x));
  return x;
}

NOINLINE u32 in_named_registers(u32 x) {
  register u32 named __asm__("r18") = x;
  __asm__("inc r18\n inc r21" : "+r"(named));
  return named;
}

NOINLINE u32 with_label(u32 x) {
  __asm__ goto("inc %D0\n sbrc %A0, 0\n rjmp %l[odd]" : "+r"(x) : : : odd);
  x += 2;
odd:
  return x;
}

// The frame must survive.
NOINLINE u8 through_y(u8 *p, u8 *q, u8 *s) {
  volatile u8 local = 5;
  u8 sum;
  __asm__ volatile("ld %0, %a1+\n ldd r0, %a1+1\n add %0, r0"
                   : "=&r"(sum), "+y"(p)
                   :
                   : "memory");
  __asm__ volatile("ld r0, %a1\n add %0, r0\n ld r0, %a2\n add %0, r0\n"
                   "ld r0, %a3\n add %0, r0"
                   : "+r"(sum)
                   : "e"(p), "e"(q), "e"(s)
                   : "memory");
  __asm__ volatile("clr r28\n clr r29" : : : "r28", "r29");
  return sum + local;
}

NOINLINE u8 over_r0(u8 a, u8 b, u8 c) {
  u8 low = a * b;
  __asm__ volatile("clr r0");
  return c ^ low;
}

// The product may be read by a later statement, so nothing clears it between.
NOINLINE u8 read_later(u8 a) {
  u8 high;
  __asm__ volatile("mul %0, %0" : : "r"(a));
  __asm__ volatile("mov %0, r1\n clr r1" : "=r"(high));
  return high;
}

NOINLINE u8 seven(void) { return 7; }

NOINLINE u8 spellings(void) {
  register u8 result __asm__("r24");
  __asm__ volatile("ldi r30, lo8(pm(%x1))\n ldi r31, hi8(pm(%x1))\n icall\n"
                   "andi %0, ~1\n out %i2, %0"
                   : "=r"(result)
                   : "i"(seven), "n"(_SFR_MEM_ADDR(GPIOR0))
                   : "r25", "r30", "r31", "memory");
  return result + GPIOR0;
}

int main(void) {
  u8 top, bytes[] = {1, 2, 4, 8, 16};
  u8 right[] = {
      product(in, 200) == 0x11 * 200,
      rotate(in) == 0x6655443322118877,
      negate((u8)in, &top) == -17 && top == 0xc1,
      in_named_registers(in) == 0x45332212,
      with_label(in) == 0x45332211 && with_label(in + 1) == 0x45332214,
      through_y(bytes, bytes + 3, bytes + 4) == 36,
      over_r0(in, 3, 1) == 0x32,
      read_later(in) == 1,
      spellings() == 12,
  };
  for (u8 i = 0; i < sizeof right; i++)
    if (!right[i])
      return 1 + i;
  return 0;
}
