// Each linear operation of `karat gen` does what its namesake in karat.h does.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: for op in add sub addc subc addword subword muladd muladdc cswap; do \
// RUN:   karat gen --op=$op --bits=72 -o $op.S && \
// RUN:   karat gen --op=$op --any-length -o $op-n.S || exit 1; done
// RUN: karat verify *.S > proved
// RUN: FileCheck %s < proved
// RUN: avr-gcc -mmcu=atmega328p -std=c99 -Os %includes %s %S/../Inputs/harness.c \
// RUN:   *.S -o all.elf
// RUN: karat run all.elf
// CHECK-DAG: proved karat_sub72: [r24]:u72 = [r22]:u72 - [r20]:u72, borrow r24:u8, in place;
// CHECK-DAG: proved karat_cswap_n for n = 66: [r24]:u8n <-> [r22]:u8n if r20:u1, length r18, in place;

// RUN: not karat search --op=add --bits=64 -o plans 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SEARCH
// SEARCH: have a plan to search
#include "harness.h"
#include <karat.h>
#include <string.h>

enum { N = 9 };
#define DECLARE(type, op, ...)                                                 \
  type karat_##op##72(void *, __VA_ARGS__),                                    \
      karat_##op##_n(void *, __VA_ARGS__, size_t)
DECLARE(u8, add, void *, void *);
DECLARE(u8, sub, void *, void *);
DECLARE(u8, addc, void *, void *, u8);
DECLARE(u8, subc, void *, void *, u8);
DECLARE(u32, addword, void *, u32);
DECLARE(u32, subword, void *, u32);
DECLARE(u32, muladd, void *, void *, u32);
DECLARE(u32, muladdc, void *, void *, u32, u32);
DECLARE(void, cswap, void *, u8);

#define DIFFERS(op, ...)                                                       \
  (high = karat_##op(right, __VA_ARGS__, N),                                   \
   karat_##op##72(r, __VA_ARGS__) != high || memcmp(r, right, N) != 0 ||       \
       karat_##op##_n(s, __VA_ARGS__, N) != high || memcmp(s, right, N) != 0)

int main(void) {
  u8 a[N], b[N], r[N], s[N], right[N];
  for (u8 i = 0; i < 50; i++) {
    u32 k = (u32)draw64(), w = (u32)draw64(), high;
    draw(a, N);
    draw(b, N);
    if (DIFFERS(add, a, b) || DIFFERS(sub, a, b) ||
        DIFFERS(addc, a, b, (u8)w) || DIFFERS(subc, a, b, (u8)w) ||
        DIFFERS(addword, a, w) || DIFFERS(subword, a, w) ||
        DIFFERS(muladd, a, b, k) || DIFFERS(muladdc, a, b, k, w))
      return 1;
    karat_cswap72(r, a, i & 1);
    karat_cswap_n(a, b, i & 1, N);
    if (memcmp(i & 1 ? b : r, right, N) != 0)
      return 2;
  }
  return 0;
}
