// Two files share one copy of a kernel, and an unused one is dropped.
// RUN: %karat-cc -O2 -g -ffunction-sections -DNAME=one -c %s -o %t.1.o
// RUN: %karat-cc -O2 -g -ffunction-sections -DNAME=main -c %s -o %t.2.o
// RUN: %link %t.1.o %t.2.o -o %t.elf && karat run %t.elf
// RUN: llvm-nm %t.elf | FileCheck %s --implicit-check-not='karat_{{[0-9]}}'
// CHECK: __karat_64x64_

// The optimizer may run again over the result, as it does in LTO.
// RUN: %karat-cc -O2 -flto -DNAME=one -c %s -o %t.1.bc
// RUN: %karat-cc -O2 -flto -DNAME=main -c %s -o %t.2.bc
// RUN: llvm-link %t.1.bc %t.2.bc \
// RUN:   | opt -passes='internalize,lto<O2>' -internalize-public-api-list=main \
// RUN:   | llc -mcpu=atmega1284p -filetype=obj -o %t.o
// RUN: %link %t.o -o %t.elf && karat run %t.elf

// The same input gives the same output, and a bad catalog an error.
// RUN: %karat-cc -O2 -g -ffunction-sections -DNAME=one -c %s -o %t.again.o
// RUN: cmp %t.1.o %t.again.o
// RUN: not %karat-cc -O2 -DNAME=one -c %s -o %t.o \
// RUN:   -Xclang -mllvm -Xclang -karat-catalog=%t.absent 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CATALOG
// CATALOG: error: -karat-catalog: {{.*}}absent
#include "harness.h"
#include <karat.h>

#define JOIN(a, b) a##b
#define OWN(prefix, name) JOIN(prefix, name)

int one(void);
static volatile u64 seven = 7;

NOINLINE u32 OWN(whole_, NAME)(u32 a, u32 b) { return a * b; }

void OWN(unused_, NAME)(u8 *r, const u8 *a) { karat_sqr(r + 1, a, 9); }

int NAME(void) {
  static u8 calls;
  u64 a = seven << 61, b = seven + 1, r[2];
  karat_mul(r, &a, &b, sizeof a);
  if (r[0] != 0 || r[1] != 7 || OWN(whole_, NAME)(seven, 6) != 42)
    return 1;
  return calls++ ? 0 : one();
}
