// What `karat gen` declares is what it defines, for avr-gcc, avr-g++ and clang.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: karat gen --op=sqr --any-length --name=any --header=any.h -o any.S
// RUN: karat gen --library=Wide/ mul64 square=sqr136 mullo1024 add128
// RUN: karat verify Wide/src/*.S
// RUN: FileCheck --check-prefix=PROPERTIES %s < Wide/library.properties
// PROPERTIES: name=Wide
// PROPERTIES: includes=Wide.h
// RUN: FileCheck --check-prefix=HEADER %s < Wide/src/Wide.h
// HEADER: Operands have 17 bytes
// HEADER-NEXT: void square(void *r, const void *a);

// DEFINE: %{rest} = -Os -Werror -I. -IWide/src %includes %s -x none \
// DEFINE:   harness.o any.S Wide/src/*.S -o main.elf && karat run main.elf
// RUN: avr-gcc -mmcu=atmega328p -Os -c %S/../Inputs/harness.c
// RUN: avr-gcc -mmcu=atmega328p %{rest}
// RUN: avr-gcc -mmcu=atmega328p -x c++ %{rest}
// RUN: karat-cc --no-karat -mmcu=atmega328p %{rest}

// A header for a small device accepts that device.
// RUN: karat gen --bits=512 --mcu=attiny814 --header=small.h -o small.S
// RUN: avr-gcc -mmcu=attiny814 -fsyntax-only -x c small.h
// RUN: avr-gcc -mmcu=attiny814 -c small.S

// RUN: for mcu in attiny85 atmega8 atmega2560 atxmega128a1; do \
// RUN:   not avr-gcc -mmcu=$mcu -fsyntax-only -x c any.h 2>&1 \
// RUN:   | FileCheck --check-prefix=CORE %s || exit 1; done
// CORE: These kernels are for the core of the atmega328p
// RUN: for mcu in atmega8 atmega2560 atxmega128a1; do \
// RUN:   karat gen --bits=16 --mcu=$mcu --header=own.h -o own.S && \
// RUN:   avr-gcc -mmcu=$mcu -fsyntax-only -x c own.h && \
// RUN:   karat-cc -mmcu=$mcu -fsyntax-only -x c own.h || exit 1; done

// DEFINE: %{fails} = 2>&1 | FileCheck %s --check-prefix
// RUN: not karat gen --library=New mul64 div64 %{fails}=OPERATION
// RUN: not karat gen --library=New mul64 mul %{fails}=OPERATION
// OPERATION: '{{div64|mul}}' is not an operation
// RUN: not karat gen --library=New mul60 %{fails}=WIDTH
// WIDTH: is not a multiple of 8
// RUN: not karat gen --library=New 'f(x)=mul64' %{fails}=NAME
// RUN: not karat gen --library='New one' mul64 %{fails}=NAME
// NAME: is not a C identifier
// RUN: not karat gen --library=New class=mul64 %{fails}=KEYWORD
// KEYWORD: 'class' is a keyword
// RUN: not karat gen --library=New f=mul64 F=sqr64 %{fails}=TWICE
// TWICE: 'F' is used twice
// RUN: not karat gen --library=New %{fails}=LIST
// RUN: not karat gen --library=New --bits=64 mul64 %{fails}=LIST
// LIST: --library takes a list of operations
// RUN: not karat gen mul64 %{fails}=ALONE
// ALONE: a list of operations needs --library
// RUN: test ! -e New
#include "any.h"
#include "harness.h"
#include <Wide.h>
#include <karat.h>
#include <string.h>

static u8 a[128], b[128], got[128], expected[128];

int main(void) {
  int wrong = 0;
  for (u8 i = 0; i < 3; i++) {
    draw(a, sizeof a);
    draw(b, sizeof b);
    karat_mul64(got, a, b);
    karat_mul(expected, a, b, 8);
    wrong |= memcmp(got, expected, 16);
    square(got, a);
    karat_sqr(expected, a, 17);
    wrong |= memcmp(got, expected, 34);
    any(got, a, 17);
    wrong |= memcmp(got, expected, 34);
    wrong |= karat_add128(got, a, b) != karat_add(expected, a, b, 16);
    wrong |= memcmp(got, expected, 16);
    karat_mullo1024(got, a, b);
    karat_mullo(expected, a, b, 128);
    wrong |= memcmp(got, expected, 128);
  }
  return wrong != 0;
}
