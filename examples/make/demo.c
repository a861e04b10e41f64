// Prints three numbers from a 64-bit linear congruential generator.
#include <avr/io.h>
#include <stdint.h>
#include <stdio.h>

static uint64_t state = 1;

__attribute__((noinline)) uint32_t next_random(void) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state >> 32;
}

static int put(char c, FILE *stream) {
  loop_until_bit_is_set(UCSR0A, UDRE0);
  UDR0 = c;
  return 0;
}

int main(void) {
  static FILE uart = FDEV_SETUP_STREAM(put, NULL, _FDEV_SETUP_WRITE);
  UCSR0B = 1 << TXEN0;
  for (uint8_t i = 0; i < 3; i++)
    fprintf(&uart, "%lu\n", next_random());
  return 0;
}
