// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: karat-c++ -mmcu=atmega328p -O2 %s -o karat.elf
// RUN: avr-g++ -mmcu=atmega328p -O2 %s -o gcc.elf
//
// The profile agrees with the stopwatch, and its figures add up.
// RUN: karat profile karat.elf --json=p.json --callgrind=p.out | FileCheck %s
// CHECK: Own cycles Share With callees Calls Flash Function
// CHECK-DAG: 10 {{ *[0-9]+}} dsp::mix(long, long) [kernel]
// CHECK-DAG: (asleep)
// CHECK-DAG: 3 {{ *[0-9]+}} __vector_16
// CHECK: atmega328p: {{.*}} cycles, {{.*}} bytes of flash, exit status 0
// CHECK-NEXT: Karat's kernels: {{[1-9][0-9]?\.[0-9]}}% of the cycles
// RUN: karat bench karat.elf --time='dsp::mix(long, long),depth' --json=b.json
// RUN: %python %S/Inputs/check_profile.py p.json p.out b.json
// RUN: karat profile gcc.elf --top=0 --by-flash | grep '__mulsidi3 .helper.'
//
// RUN: karat compare gcc.elf karat.elf | FileCheck %s --check-prefix=SAME
// SAME: 10 10 2{{[0-9][0-9]}} 75 3.{{[0-9]+}}x {{.*}} dsp::mix(long, long)
// SAME: cycles, a speed-up of
// SAME: The output is equal: 10 bytes.
// RUN: karat-c++ -mmcu=atmega328p -O2 -DSHIFT=15 %s -o other.elf
// RUN: karat compare gcc.elf other.elf > other.txt; test $? = 2
// RUN: grep 'The output differs in line 1' other.txt
//
// Firmware that never exits.
// RUN: karat-c++ -mmcu=atmega328p -O2 -DROUNDS=-1U %s -o karat.elf
// RUN: avr-g++ -mmcu=atmega328p -O2 -DROUNDS=-1U %s -o gcc.elf
// DEFINE: %{briefly} = --max-cycles=200000
// RUN: karat profile %{briefly} karat.elf | grep 'stopped at --max-cycles'
// RUN: karat compare %{briefly} gcc.elf karat.elf | grep 'equal as far as both'
// RUN: not karat run %{briefly} --time=dsp::mix karat.elf > /dev/null 2> err
// RUN: FileCheck %s --check-prefix=LIMIT < err
// LIMIT: dsp::mix: 75 cycles
// LIMIT-NEXT: error: {{.*}} still running after 200000 cycles
#include <avr/interrupt.h>
#include <avr/sleep.h>

#ifndef SHIFT
#define SHIFT 16
#endif
#ifndef ROUNDS
#define ROUNDS 10
#endif

namespace dsp {
__attribute__((noinline)) int32_t mix(int32_t a, int32_t b) {
  return (int64_t)a * b >> SHIFT;
}
} // namespace dsp

static volatile uint8_t ticks, seen;
static volatile int32_t gain = 178145;

ISR(TIMER0_OVF_vect) { ticks++; }

__attribute__((noinline)) void depth(uint8_t left) {
  if (left)
    depth(left - 1);
  seen = left;
}

int main() {
  TCCR0B = 1 << CS00;
  TIMSK0 = 1 << TOIE0;
  sei();
  while (ticks < 3)
    sleep_mode();
  cli();
  depth(5);
  UCSR0B = 1 << TXEN0;
  for (unsigned i = 0; i != ROUNDS; i++) {
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = 'a' + dsp::mix(1000 + i, gain) % 16;
  }
  return 0;
}
