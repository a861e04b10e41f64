// Uses a library that Arduino has to discover, and a function before its
// declaration. The expected values are Python's.
#include <EEPROM.h>
#include <Scale.h>
#include <karat.h>

static volatile int32_t pi = 205887, e = 178145;

void setup() {
  Serial.begin(115200);
  EEPROM.write(3, 200);
  delay(3);
  Serial.println(String(F("scaled ")) + scale(pi, e) + " " + EEPROM.read(3));
  Serial.println(lastOfSquare());
}

uint8_t lastOfSquare() {
  uint8_t a[16], square[32];
  memset(a, EEPROM.read(3), sizeof a);
  karat_sqr(square, a, sizeof a);
  return square[31];
}

void loop() {
  Serial.flush();
  exit(0);
}
