// RUN: karat-cc -mmcu=atmega328p -O2 --karat-report %s -o %t.elf 2>&1 \
// RUN:   | FileCheck %s
// RUN: karat run %t.elf
// CHECK: karat: summary of {{.*}}summary.c
// CHECK-NEXT: Sites Kernels Flash Left Function
// CHECK-DAG: 2 1 610 0 twice
// CHECK-DAG: 1 1 610 0 once
// CHECK-DAG: 0 0 0 1 power (left: u32 = u32^2)
// CHECK: 3 1 610 1 (all, with shared kernels counted once)
// CHECK-NOT: {{.}}
//
// RUN: karat-cc -mmcu=atmega328p -O2 -fsave-optimization-record -c %s -o %t.o
// RUN: FileCheck %s --check-prefix=RECORD < %t.opt.yaml
// RECORD: Pass: karat
// RECORD: Cycles: '420'
#include <karat.h>

#define APART __attribute__((noinline))

static uint8_t a[8] = {3}, b[16], c[16];

APART void twice(const uint8_t *x) {
  karat_mul(b, x, a, 8);
  karat_mul(c, b, a, 8);
}

APART void once(void) { karat_mul(b, c, a, 8); }

APART KARAT_LEAVE_ALONE long power(long x) { return x * x; }

int main(void) {
  twice(a);
  once();
  return b[0] != power(9);
}
