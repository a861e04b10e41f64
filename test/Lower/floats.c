// RUN: %at-each-level %s -ffp-contract=off
// RUN: %karat-cc -O2 -Rpass=karat -S %s -o - 2>%t.remarks \
// RUN:   | FileCheck %s --implicit-check-not=__mulsf3
// RUN: FileCheck %s --check-prefix=FAST < %t.remarks
// RUN: %karat-cc -Os -Rpass=karat -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SMALL --implicit-check-not=': float square'
// RUN: %karat-cc -Oz -Rpass-missed=karat -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SMALLEST
// RUN: %karat-cc -O2 -c %s -o %t.o && %stock-cc -O1 -c %S/../Inputs/harness.c -o %t.h.o
// RUN: %link %t.o %t.h.o -o %t.elf
// RUN: karat run --time=product,square,tenfold,half %t.elf 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TIME
#include "harness.h"
#include <string.h>

// CHECK-LABEL: {{^}}product:
// CHECK: jmp __karat_24x24_
// FAST-DAG: float multiplication: float product, {{.*}} with the product of the mantissas proved
// FAST-DAG: float multiplication: float square
// FAST-DAG: float multiplication: float times a constant
// FAST-DAG: float multiplication: float times a power of two
// SMALL: float multiplication: float product
// SMALLEST: float multiplication left alone: avr-libc's helper is smaller
// TIME: product: {{[0-9]+}} to {{(8[0-9]|9[0-3])}} cycles
// TIME: square: {{[0-9]+}} to {{(6[0-9]|7[01])}} cycles
// TIME: tenfold: {{[0-9]+}} to 50 cycles
// TIME: half: 15 cycles
NOINLINE float product(float a, float b) { return a * b; }
NOINLINE float square(float a) { return a * a; }
NOINLINE float tenfold(float a) { return a * -10; }
NOINLINE float half(float a) { return a / 2; }
NOINLINE float with_sum(float a, float b) { return a * b + a; }

static float ordinary(void) {
  u32 bits = ((u32)draw64() & 0x8fffffff) | 0x30000000;
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

int main(void) {
  for (u8 i = 0; i < 100; i++) {
    float a = ordinary(), b = ordinary();
    float results[] = {product(a, b), square(a), tenfold(a), half(a),
                       with_sum(a, b)};
    note(results, sizeof results);
  }
  report("floats");
  return 0;
}
