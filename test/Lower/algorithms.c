// -karat-algorithm forces an algorithm, and devices limit the choice.
// DEFINE: %{with} = -O2 -Rpass=karat -Xclang -mllvm -Xclang -karat-algorithm
// DEFINE: %{says} = 2>&1 | FileCheck %s -D
// RUN: %same-as-host %s %{with}=hybrid %{says}'NAME=hybrid'
// RUN: %same-as-host %s %{with}=rps %{says}'NAME=reverse product scanning'
// RUN: %same-as-host %s %{with}=calls -mmcu=atmega2560 %{says}'NAME=over calls'
// CHECK: karat_mul of 256 bits: {{.*}}[[NAME]]
// An algorithm that has no loop still leaves a proved one for the length.
// CHECK: karat_mullo of any length:

// RUN: not %karat-cc %{with}=toom -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: karat-algorithm option: there is no 'toom'

// 8 KB of flash and no `call`.
// RUN: %same-as-host %s -O2 -mmcu=atmega88
// RUN: test $(llvm-size %t.o | awk 'NR == 2 { print $1 }') -le 3500

// Cores that simavr lacks: the kernels are proved, and assemble.
// RUN: %karat-cc -O2 -Werror -c %s -o %t.o -mmcu=atxmega128a1 -Rpass=karat \
// RUN:   %{says}NAME=Karatsuba
// RUN: %karat-cc -O2 -Werror -c %s -o %t.o -mmcu=avr128da28 -Rpass=karat \
// RUN:   %{says}NAME=Karatsuba
// RUN: %karat-cc -O2 -Werror -c %s -o %t.o -mmcu=attiny817 -Rpass=karat \
// RUN:   %{says}NAME=loop

// RUN: %karat-cc -O2 -DHUGE -c %s -o %t.o -mmcu=atmega328p 2>&1 \
// RUN:   | FileCheck %s --check-prefix=RAM
// RUN: %karat-cc -O2 -DHUGE -c %s -o %t.o -Werror
// RAM: warning: karat: the kernel for {{.*}}u4096{{.*}} needs {{[0-9]+}} bytes of stack beside 2048 of operands and result, but atmega328p has no more than 2048 bytes of RAM
#include "harness.h"
#include <karat.h>

#ifdef HUGE
void huge(void *r, const void *a, const void *b) { karat_mul(r, a, b, 512); }
#endif

int main(void) {
  static u8 a[32], b[32], r[64];
  for (u8 i = 0; i < 20; i++) {
    draw(a, sizeof a);
    draw(b, sizeof b);
    karat_mul(r, a, b, 32);
    note(r, sizeof r);
    karat_mullo(r, a, b, a[0] & 31);
    note(r, sizeof r);
  }
  report("algorithm");
  return 0;
}
