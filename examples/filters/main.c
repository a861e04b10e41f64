// Filters a block of noise, and prints the result on the UART.
#include "filter.h"

#ifdef __AVR__
#include <avr/io.h>
static void put(char c) {
  UCSR0B = 1 << TXEN0;
  loop_until_bit_is_set(UCSR0A, UDRE0);
  UDR0 = c;
}
#else
#include <stdio.h>
#define put putchar
#endif

int main(void) {
  static int16_t input[SAMPLES], output[SAMPLES];
  uint16_t noise = 0xace1;
  for (uint8_t i = 0; i < SAMPLES; i++) {
    noise ^= noise << 7;
    noise ^= noise >> 9;
    noise ^= noise << 8;
    input[i] = (int16_t)(noise & 1023) - 512;
  }
  filter(output, input);
  for (uint8_t i = 0; i < SAMPLES; i++) {
    for (int8_t shift = 12; shift >= 0; shift -= 4)
      put("0123456789abcdef"[output[i] >> shift & 15]);
    put('\n');
  }
  return 0;
}
