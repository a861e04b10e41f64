// AVR_ONLY: the exit status is 0 if all three naked functions did their work.
// RUN: %at-each-level %s -mmcu=atmega328p
// RUN: not karat-cc -mmcu=atmega328p -DPARAMETER -c %s -o %t.o 2>&1 | FileCheck %s
#include <avr/interrupt.h>
#include <avr/wdt.h>

volatile char order[3] __attribute__((section(".noinit")));

// The unlikely arm is placed after the end of the source.
__attribute__((naked, used, section(".init3"))) void early(void) {
  char cause = MCUSR;
  MCUSR = 0;
  if (__builtin_expect(cause != 0x55, 0))
    order[0] = 1;
  else
    wdt_disable();
}

__attribute__((naked, used, section(".init8"))) void with_frame(void) {
  volatile char local[2];
  for (char i = 0; i < 2; i++)
    local[i] = order[0] + i;
  if (local[1] == 2) {
    order[1] = 2;
    return;
  }
  order[1] = 9;
}

ISR(TIMER0_OVF_vect, ISR_NAKED) {
  __asm__ volatile("push r24");
  GPIOR0 |= 1;
  __asm__ volatile("pop r24");
  reti();
}

#ifdef PARAMETER
// CHECK: error: a naked function cannot use its parameters in C
__attribute__((naked)) void set(char x) { GPIOR0 = x; }
#endif

__attribute__((OS_main)) int main(void) {
  TCCR0B = TIMSK0 = 1;
  sei();
  while (!(GPIOR0 & 1)) {
  }
  return order[0] != 1 || order[1] != 2;
}
