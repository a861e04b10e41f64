// Each function takes the cycles in its name, and four more to return.
// RUN: for level in -O0 -Os "-O2 -flto"; do \
// RUN:   karat-cc -mmcu=atmega328p $level -Werror %s -o %t.elf && \
// RUN:   karat run --time=$(llvm-nm -j %t.elf | grep ^wait_ | paste -sd,) %t.elf 2>&1 \
// RUN:   | awk -F'[_: ]+' '/^wait/ { n++; bad += $3 != $2 + 4 } END { exit bad || n != 20 }' \
// RUN:   || exit 1; done
// RUN: karat-cc -mmcu=atmega328p -O2 -DVARIABLE %s -o %t.elf 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WARNING
// RUN: karat run --time=variable,either %t.elf 2>&1 | FileCheck %s
// WARNING: warning: this delay is not a constant
// WARNING-NOT: warning:
// CHECK: variable: 10{{[0-4][0-9]}} cycles
// CHECK: either: 160{{[01][0-9]}} to 320{{[01][0-9]}} cycles

// The ends of the ranges of one, two and three bytes of counter.
// clang-format off
#define EACH(X) \
  X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(767) X(768) X(770) \
  X(771) X(772) X(262144) X(262148) X(262149) X(262150) X(83886086) X(83886087)
// clang-format on

#define DEFINE(n)                                                              \
  __attribute__((noinline, used)) void wait_##n(void) {                        \
    __builtin_avr_delay_cycles(n);                                             \
  }
#define CALL(n) wait_##n();

#ifdef VARIABLE
#define F_CPU 16000000UL
#include <util/delay.h>

__attribute__((noinline)) void variable(unsigned long n) {
  __builtin_avr_delay_cycles(n);
}
__attribute__((noinline)) void either(char second) {
  if (second)
    _delay_ms(2);
  else
    _delay_ms(1);
}
volatile unsigned long cycles = 1000;
int main(void) {
  variable(cycles);
  either(cycles);
  either(!cycles);
}
#else
EACH(DEFINE)
int main(void) { EACH(CALL) }
#endif
