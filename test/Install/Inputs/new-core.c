// Returns 0 if products, constants, stack frames and a timer's interrupt all
// work on an AVRxt core. The expected values are Python's.
#include <avr/interrupt.h>
#include <karat.h>
#include <stdio.h>
#include <string.h>

static volatile uint32_t power = 1;
static volatile uint8_t ticks;
static volatile uint64_t x = 0x9e3779b97f4a7c15, y = 0xd1342543de82ef95;
static const char *volatile format = "%lx";

static void tick(void) {
  if (ticks < 20) {
    power *= 1000003;
    ticks++;
  }
}

#ifdef TCB0
ISR(TCB0_INT_vect) {
  TCB0.INTFLAGS = 1;
  tick();
}
#endif

int main(void) {
  static const uint8_t first = 0xff;
  uint8_t a[16], square[32];
  char text[12];
#ifdef TCB0
  TCB0.CCMP = 397;
  TCB0.INTCTRL = 1;
  TCB0.CTRLA = 1;
  sei();
#endif
  do {
#ifndef TCB0
    tick();
#endif
    memset(a, *(const volatile uint8_t *)&first, sizeof a);
    karat_sqr(square, a, sizeof a);
    for (uint8_t i = 0; i < 32; i++)
      if (square[i] != (i == 0 ? 1 : i < 16 ? 0 : i == 16 ? 0xfe : 0xff))
        return 1;
    if (x * y != 0xfb34c4b9d8dbd339)
      return 2;
  } while (ticks < 20);
  sprintf(text, format, power);
  return strcmp(text, "51357a91") ? 3 : 0;
}
