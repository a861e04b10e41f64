// A variable length, and a constant one past 512 bytes, get the loops.
// RUN: %same-as-host %s -O2 -DLONG -Rpass=karat 2>&1 | FileCheck %s
// RUN: %same-as-host %s -O0 -mmcu=atmega2560
// RUN: %same-as-host %s -Oz
// RUN: %same-as-host %s -Os -Xclang -mllvm -Xclang -karat-algorithm=rps
// RUN: %karat-cc -O2 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// IR-NOT: karat_{{mul|sqr|mullo}}_v1
#include "harness.h"
#include <karat.h>

static u8 a[1030], b[1030], r[2061];

static NOINLINE void try_length(size_t n) {
  draw(a, n + 1);
  draw(b, n + 1);
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} karat_mul of any length: looped operand scanning, {{[0-9]+}} cycles for n = 32, {{.*}} proved for every n
  karat_mul(r, a, b, n);
  note(r, 2 * n + 1);
  // CHECK-DAG: karat_sqr of any length:
  karat_sqr(r, a, n);
  note(r, 2 * n + 1);
  // CHECK-DAG: karat_mullo of any length:
  karat_mullo(r, a, b, n);
  note(r, 2 * n + 1);
}

int main(void) {
  for (u8 n = 0; n < 40; n++)
    try_length(n);
  report("short");
#ifdef LONG
  // Either side of the end of the word loops' range.
  try_length(1023);
  try_length(1025);
  report("long");
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}} karat_mul of any length:
  karat_mul(r, a, b, 513);
  note(r, 1027);
  report("constant");
#endif
  return 0;
}
