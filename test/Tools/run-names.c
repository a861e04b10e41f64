// Two static functions of one name.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s one.c && cp %s two.c
// RUN: avr-gcc -mmcu=attiny24 -Os -c -DSECOND two.c
// RUN: avr-gcc -mmcu=attiny24 -Os one.c two.o -o tiny.elf
// RUN: karat run --time=step,two.c:step,framed tiny.elf 2>&1 | FileCheck %s
// CHECK: exit status 0
// CHECK-NEXT: one.c:step: 5 cycles
// CHECK-NEXT: two.c:step: 7 cycles
// CHECK-NEXT: two.c:step: 7 cycles
// This device's stack pointer has one byte.
// CHECK-NEXT: framed: {{[0-9]+}} cycles, 22 bytes of stack, 2 calls
// RUN: karat bench --time=step tiny.elf 2>&1 | grep 'measuring two.c:step'
// RUN: karat profile tiny.elf | grep one.c:step
//
// A file of the wrong kind is named.
// RUN: avr-objcopy -O ihex tiny.elf tiny.hex
// RUN: not karat run tiny.hex 2>&1 | grep 'this is a .hex file'
// RUN: not karat verify tiny.hex 2>&1 | grep 'a .hex file, and not a kernel'
// RUN: not karat merge -o out tiny.elf 2>&1 | grep 'ELF file, and not a catalog'
// RUN: not karat bench tiny.elf --baseline=tiny.elf 2>&1 | grep 'not a baseline'
#include <avr/eeprom.h>

#ifdef SECOND
#define PAUSE "nop\nnop\nnop"
#else
#define PAUSE "nop"
#endif

__attribute__((noinline)) static void step(void) { __asm__ volatile(PAUSE); }

#ifdef SECOND
void second(void) { step(); }
#else
void second(void);
uint8_t EEMEM stored[2] = {7, 42};

__attribute__((noinline)) void framed(void) {
  volatile char room[20];
  room[0] = room[19];
}

int main(void) {
  step();
  second();
  framed();
  framed();
  return eeprom_read_byte(&stored[1]) - 42;
}
#endif
