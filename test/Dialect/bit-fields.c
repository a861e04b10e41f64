// The exit status has a bit for each field that is unsigned.
// DEFINE: %{status} = karat run %t.elf 2>&1 | FileCheck %s --check-prefix
// RUN: for cc in avr-gcc karat-cc "karat-c++ -x c++ -Wno-narrowing"; do \
// RUN:   $cc -mmcu=atmega328p -O2 -w -funsigned-bitfields %s -o %t.elf && \
// RUN:   not %{status}=UNSIGNED || exit 1; done
// RUN: karat-cc -mmcu=atmega328p -O2 -w %s -o %t.elf && %{status}=SIGNED
// UNSIGNED: exit status 21 after
// SIGNED: exit status 0 after
#include <stdint.h>

typedef long plain;
volatile struct {
  int a : 3;
  signed int b : 3;
  volatile char c : 3;
  int8_t d : 3;
  plain e : 3;
  int16_t f : 3;
} s = {-1, -1, -1, -1, -1, -1};

int main(void) {
  return (s.a > 0) | (s.b > 0) << 1 | (s.c > 0) << 2 | (s.d > 0) << 3 |
         (s.e > 0) << 4 | (s.f > 0) << 5;
}
