// RUN: %at-each-level %s
// RUN: %at-each-level %s -mmcu=atmega2560
#include "harness.h"

NOINLINE u16 interpret(const u8 *code) {
  static void *const labels[] = {&&add, &&twice, &&flip, &&add, &&done};
  static const int distances[] = {0, &&twice - &&add};
  u16 value = 1;
  goto *labels[*code++];
add:
  value += 3;
  goto *labels[*code++];
twice:
  value *= 2;
  goto *labels[*code++];
flip:
  value = ~value;
  goto *(&&add + distances[value & 1]);
done:
  return value;
}

int main(void) {
  u8 code[16];
  for (u8 i = 0; i < 20; i++) {
    for (u8 at = 0; at < 15; at++)
      code[at] = draw64() & 3;
    code[15] = 4;
    note64(interpret(code));
  }
  report("goto");
  return 0;
}
