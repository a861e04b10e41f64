// Functions that take values, in a library that serves every core.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: karat gen --library=Fast --runtime q7 q15 q15_round q16_16 q31 umulhi32 \
// RUN:   high=smulhi64 smul16 mul64 \
// RUN:   'uint8_t dim(uint8_t level, uint8_t gain) = (level * gain + level) >> 8' \
// RUN:   'int32_t mix(int32_t sum, int16_t x, uint8_t k) = sum - 3 * x + x * k'
// RUN: karat verify Fast/src/*.S
// RUN: FileCheck %s < Fast/src/Fast.h
// CHECK: int16_t karat_q15(int16_t a, int16_t b);
// CHECK: int32_t mix(int32_t sum, int16_t x, uint8_t k);
// RUN: %python -m json.tool Fast/library.json | FileCheck %s --check-prefix=JSON
// JSON: "libArchive": false
// JSON: "atmelmegaavr"

// RUN: %host-cc %s %S/../Inputs/harness.c -o host && ./host > expected
// DEFINE: %{rest} = -Os %includes -IFast/src %s %S/../Inputs/harness.c Fast/src/*.S \
// DEFINE:   -Wl,--gc-sections -o main.elf
// RUN: for mcu in atmega8 atmega2560 atmega328p; do for cc in avr-gcc karat-cc; do \
// RUN:   $cc -mmcu=$mcu %{rest} && karat run main.elf | diff - expected || exit 1; done; done
// RUN: karat run --time=karat_q15,karat_q16_16 main.elf 2>&1 | FileCheck %s --check-prefix=TIME
// TIME: karat_q15: 29 cycles
// TIME: karat_q16_16: 75 cycles
// RUN: for mcu in attiny814 atxmega32a4 atxmega128a1; do \
// RUN:   avr-gcc -mmcu=$mcu -c Fast/src/karat_mul64.S -o one.o && \
// RUN:   avr-nm one.o | grep -q 'T karat_mul64' || exit 1; done
// RUN: not avr-gcc -mmcu=attiny85 -fsyntax-only -x c Fast/src/Fast.h 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TINY
// TINY: need an AVR with a hardware multiplier

// RUN: karat gen --function='__uint24 f(__uint24 a, uint8_t b) = a * b' --header=f.h -o f.S
// RUN: karat verify f.S | FileCheck %s --check-prefix=ONE
// ONE: proved f: r22:u24 = r22:u24 * r20:u8

// DEFINE: %{fails} = 2>&1 | FileCheck %s --check-prefix
// RUN: not karat gen --library=New 'int f(int a) = a * a' %{fails}=TYPE
// TYPE: expected a type, such as int16_t, uint64_t or __uint24, at 'int f(
// RUN: not karat gen --library=New 'int8_t f(int8_t a) = a * c' %{fails}=FACTOR
// FACTOR: expected a parameter or a number at 'c'
// RUN: not karat gen --library=New 'int8_t f(int8_t a) = a * a * a' %{fails}=CUBE
// RUN: not karat gen --library=New 'int8_t f(int8_t a) = a * a >> 1 */ x' %{fails}=CUBE
// CUBE: expected a sum of products of two factors
// RUN: not karat gen --library=New 'int8_t f(int8_t a, int8_t a) = a * a' %{fails}=TWICE
// TWICE: two parameters are named 'a'
// RUN: not karat gen --library=New 'int8_t f(int64_t a, int64_t b, int32_t c) = a * b' %{fails}=MANY
// MANY: do not all fit in registers
// RUN: not karat gen --library=New 'int8_t f(int8_t new) = new * 3' %{fails}=KEYWORD
// KEYWORD: 'new' is a keyword
// RUN: test ! -e New
#include "harness.h"

#ifdef __AVR__
#include <Fast.h>
#else
static s8 karat_q7(s8 a, s8 b) { return a * b >> 7; }
static s16 karat_q15(s16 a, s16 b) { return a * b >> 15; }
static s16 karat_q15_round(s16 a, s16 b) { return (a * b + 0x4000) >> 15; }
static s32 karat_q16_16(s32 a, s32 b) { return (s64)a * b >> 16; }
static s32 karat_q31(s32 a, s32 b) { return (s64)a * b >> 31; }
static u32 karat_umulhi32(u32 a, u32 b) { return (u64)a * b >> 32; }
static s64 high(s64 a, s64 b) { return (s128)a * b >> 64; }
static s32 karat_smul16(s16 a, s16 b) { return a * b; }
static u8 dim(u8 level, u8 gain) { return (level * gain + level) >> 8; }
static s32 mix(s32 sum, s16 x, u8 k) { return (s64)sum - 3 * x + x * k; }
#endif

int main(void) {
  for (u8 i = 0; i < 100; i++) {
    const u64 a = draw64(), b = draw64();
    note64(karat_q7(a, b));
    note64(karat_q15(a, b));
    note64(karat_q15_round(a, b));
    note64(karat_q16_16(a, b));
    note64(karat_q31(a, b));
    note64(karat_umulhi32(a, b));
    note64(high(a, b));
    note64(karat_smul16(a, b));
    note64(dim(a, b));
    note64(mix(a, b, b >> 16));
  }
  report("values");
  return 0;
}
