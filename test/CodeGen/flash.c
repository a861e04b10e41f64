// AVR_ONLY: the exit status is the number of the check that failed.
// RUN: %at-each-level %s -mmcu=atmega2560 -Wno-deprecated-declarations
// RUN: karat-cc -mmcu=atmega2560 -w -Os -fdata-sections %includes %s -o %t.elf
// RUN: llvm-nm %t.elf | FileCheck %s --implicit-check-not=unused
// CHECK: T of_type
#define __PROG_TYPES_COMPAT__
#include "harness.h"

#include <avr/interrupt.h>
#include <avr/pgmspace.h>

struct record {
  char name[21];
  const __flash char *note;
};
static const __flash char note_text[] = "note";
const __flash struct record records[] = {{"zero", note_text},
                                         {"one", note_text + 1}};
const __flash char unused_flash[100] = {1};
const char unused_progmem[100] PROGMEM = {1};

const prog_char of_type[] = "type";
const struct {
  u8 byte;
} PROGMEM of_struct[] = {{3}, {4}};
const u32 words[] __attribute__((progmem)) = {1, 0x12345678};

volatile u8 one = 1, ticks;

ISR(TIMER0_OVF_vect) {
  ticks += pgm_read_byte_far(pgm_get_far_address(words));
  TIMSK0 = 0;
}

int main(void) {
  static const prog_char local[] = "local";
  struct record copy = records[one], moved;
  __builtin_memmove(&moved, records + one, one + 2);
  RAMPZ = 3;
  TCCR0B = TIMSK0 = 1;
  sei();
  while (!ticks) {
  }
  u8 right[] = {
      RAMPZ == 3,
      copy.name[2] == 'e' && *copy.note == 'o' && moved.name[2] == 'e',
      pgm_read_byte(of_type + one) == 'y',
      pgm_read_byte(local + one) == 'o',
      pgm_read_byte(&of_struct[one].byte) == 4,
      pgm_read_dword(words + one) == 0x12345678,
      pgm_read_dword_far(pgm_get_far_address(words) + 4 * one) == 0x12345678,
      pgm_read_byte(PSTR("ab") + one) == 'b',
  };
  for (u8 i = 0; i < sizeof right; i++)
    if (!right[i])
      return 1 + i;
  return 0;
}
