// A power in 15-bit limbs, while an interrupt handler computes the same product
// and printf uses the stack.
//
// RUN: %at-each-level %s
// RUN: karat-cc -mmcu=atmega1284p -Os -flto -c %s -o %t.o %includes \
// RUN:   --karat-report 2>&1 | FileCheck %s

#include "harness.h"
#include <stdio.h>
#include <string.h>

enum { MAX = 36 };
static u16 m[MAX], x[MAX], y[MAX], t[MAX], inverse;
static volatile u8 length = 20, wrong;

// CHECK: Montgomery product of run-time length: {{.*}} length is from
static inline __attribute__((always_inline)) void multiply(u16 *r, const u16 *a,
                                                           const u16 *b, u8 n) {
  memset(r, 0, 2 * n + 2);
  for (int i = 0; i < n; i++) {
    u16 q = (r[0] + (u32)a[i] * b[0]) * inverse & 0x7fff;
    u32 sum = 0;
    for (int j = 0; j < n; j++, sum >>= 15) {
      sum += (u32)a[i] * b[j] + (u32)q * m[j] + r[j];
      if (j)
        r[j - 1] = sum & 0x7fff;
    }
    sum += r[n];
    r[n - 1] = sum & 0x7fff, r[n] = sum >> 15;
  }
}

static u16 expected[MAX];

#ifdef __AVR__
#include <avr/interrupt.h>
ISR(TIMER1_COMPA_vect) {
  static u16 again[MAX];
  multiply(again, y, y, length);
  wrong |= memcmp(again, expected, sizeof again) != 0;
  TCNT1 = 0;
  TIFR1 = 1 << OCF1A;
}
static void start_timer(void) {
  OCR1A = 9001;
  TIMSK1 = 1 << OCIE1A;
  TCCR1B = 1 << CS10;
  sei();
}
#else
static void start_timer(void) {}
#endif

int main(void) {
  draw(m, sizeof m), draw(x, sizeof x), draw(y, sizeof y);
  for (int i = 0; i < MAX; i++)
    m[i] &= 0x7fff, x[i] &= 0x7fff, y[i] &= 0x7fff;
  m[0] |= 1;
  while (((u32)inverse * m[0] + 1) & 0x7fff)
    inverse++;
  multiply(expected, y, y, length);
  start_timer();
  for (int round = 0; round < 12; round++) {
    char line[32];
    multiply(t, x, y, length);
    memcpy(x, t, sizeof x);
    snprintf(line, sizeof line, "%d: %04x %04x %d", round, t[0], t[17], wrong);
    note(t, sizeof t);
    report(line);
  }
  return 0;
}
