// avr-gcc's products, through the helpers of `karat gen --runtime`.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: karat gen --runtime --mcu=atmega328p -o runtime.S
// RUN: karat verify runtime.S 2>&1 | FileCheck %s --check-prefix=VERIFY
// VERIFY-DAG: warning: runtime.S: __mulsf3 has no contract, and is not proved
// VERIFY-DAG: proved __mulsi3: r22:u32 = r22:u32 * r18:u32, scratch 0xc000001

// RUN: %host-cc %s %S/../Inputs/harness.c -lm -o host && ./host > expected
// DEFINE: %{gcc} = avr-gcc -std=gnu11 %includes %s %S/../Inputs/harness.c -Wl,--gc-sections
// RUN: for flags in -O0 -O2 '-Os -flto' '-Os -mrelax'; do \
// RUN:   for mcu in atmega328p atmega2560; do \
// RUN:     %{gcc} -mmcu=$mcu $flags runtime.S -o fast.elf && \
// RUN:     karat run fast.elf | diff - expected || exit 1; done; done

// Each helper is faster than libgcc's.
// RUN: %{gcc} -mmcu=atmega328p -O2 -o stock.elf
// RUN: %{gcc} -mmcu=atmega328p -O2 runtime.S -o fast.elf
// RUN: %python %S/Inputs/faster_helpers.py runtime.S stock.elf fast.elf

// Unused helpers take no flash, and a core with no multiplier keeps libgcc's.
// RUN: echo 'int main(void) { return 0; }' > empty.c
// RUN: for mcu in atmega8 attiny85 attiny814 atxmega128a1; do \
// RUN:   avr-gcc -mmcu=$mcu -c runtime.S || exit 1; done
// RUN: avr-gcc -mmcu=atmega8 empty.c runtime.S -Wl,--gc-sections -o empty.elf
// RUN: avr-nm empty.elf | not grep __mul

// RUN: not karat gen --runtime --bits=64 2>&1 | FileCheck %s --check-prefix=MIXED
// MIXED: --runtime takes no --op, --bits
// RUN: not karat gen --runtime --mcu=attiny85 2>&1 | FileCheck %s --check-prefix=TINY
// TINY: attiny85 has no multiplier

// RUN: %python %root/utils/random_programs.py --build=%build --clang=clang --keep=%t \
// RUN:   --runtime --count=30 | FileCheck %s --check-prefix=RANDOM
// RANDOM: {{^([89]|[123][0-9])}} right, 0 wrong
#include "harness.h"
#include <math.h>
#include <string.h>

#ifdef __AVR__
typedef __int24 s24;
#define FIXED(a, b)                                                            \
  ({                                                                           \
    union {                                                                    \
      s32 bits;                                                                \
      long _Fract value;                                                       \
    } x = {a}, y = {b};                                                        \
    x.value *= y.value;                                                        \
    x.bits;                                                                    \
  })
#else
typedef s32 s24;
#define FIXED(a, b) ((s32)((s64)(a) * (b) >> 31))
#endif

#define PRODUCT(name, type, left, right, value)                                \
  NOINLINE static type name(left a, right b) { return value; }

PRODUCT(s16s16, s32, s16, s16, (s32)a *b)
PRODUCT(u16s16, s32, u16, s16, (s32)a *b)
PRODUCT(u32u16, u32, u32, u16, a *b)
PRODUCT(u32s16, u32, u32, s16, a *(u32)(s32)b)
PRODUCT(u32ones, u32, u32, u8, a *(u32)-50001L + b)
PRODUCT(u32u32, u32, u32, u32, a *b)
PRODUCT(wide_unsigned, u64, u32, u32, (u64)a *b)
PRODUCT(wide_signed, s64, s32, s32, (s64)a *b)
PRODUCT(u64u64, u64, u64, u64, a *b)
PRODUCT(s24s24, s24, s24, s24, a *b)
PRODUCT(s24s8, s24, s24, s8, a *b)
PRODUCT(fixed, s32, s32, s32, FIXED(a, b))
PRODUCT(real, float, float, float, a *b)

int main(void) {
  for (u8 i = 0; i < 100; i++) {
    const u64 a = draw64(), b = draw64();
    // The factors of the fixed-point product make it exact.
    const s64 results[] = {
        s16s16(a, b), u16s16(a, b), u32u16(a, b), u32s16(a, b), u32ones(a, b),
        u32u32(a, b), wide_unsigned(a, b), wide_signed(a, b), u64u64(a, b),
        s24s24((s16)a >> 4, (s16)b >> 5), s24s8((s16)a, b),
        fixed(a & 0xffff0000, b & 0x7fff0000), (s64)real((s32)a, (s16)b),
        // The C library calls the helper too.
        lround(hypot(3 * i, 4 * i) + pow(i, 2))};
    note(results, sizeof results);
  }
  report("products");
  return 0;
}
