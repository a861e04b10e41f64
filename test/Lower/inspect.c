// Each kind of rewrite can be seen, counted, switched off and bisected.
// DEFINE: %{cc} = karat-cc -mmcu=atmega1284p -O2 %includes -fforce-enable-int128
//
// RUN: %stock-cc -O2 -fforce-enable-int128 -fno-inline -fno-discard-value-names -S -emit-llvm %s -o - \
// RUN:   | %karat-opt -passes='print<karat>' -disable-output \
// RUN:   | FileCheck %s --check-prefix=PRINT
// PRINT-LABEL: 'tenth'
// PRINT-NEXT: %div: rewritten by divisions
// PRINT-NEXT: u13 = u16 * 0xcccd >> 19
// PRINT-LABEL: 'pick'
// PRINT-NEXT: rewritten by indices
// PRINT-NEXT: * 0x7
// PRINT-LABEL: 'both'
// PRINT-NEXT: rewritten by halves
// PRINT-LABEL: 'overflows'
// PRINT-NEXT: rewritten by checked-products
// PRINT-LABEL: 'rows'
// PRINT-NEXT: loop: proved
// PRINT-LABEL: 'square'
// PRINT-NEXT: call of karat_sqr
//
// RUN: %{cc} -c %s -o %t.o -Xclang -print-stats 2>&1 \
// RUN:   | FileCheck %s --check-prefix=STATS
// STATS-DAG: 1 karat {{.*}} Divisions by a constant
// STATS-DAG: 1 karat {{.*}} Loops over limbs that compute a product
// STATS-DAG: 1 karat {{.*}} Calls of karat.h
//
// RUN: for kind in indices halves divisions checked-products product-loops \
// RUN:     whole-functions wide-products scalar-products header-calls wrappers; do \
// RUN:   %{cc} -S %s -o %t.s --karat-report --karat-disable=$kind 2> %t.log; \
// RUN:   grep "switches off this rewrite of $kind" %t.log || exit; \
// RUN:   %same-as-host %s -O2 -fforce-enable-int128 \
// RUN:     -Xclang -mllvm -Xclang -karat-disable=$kind || exit; \
// RUN: done
//
// RUN: %stock-cc -O2 -g -S -emit-llvm -fforce-enable-int128 %s -o %t.ll
// RUN: %karat-opt -passes=karat -opt-bisect-limit=1 -disable-output %t.ll 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BISECT
// BISECT: BISECT: running pass (1) karat-halves on both, line
// BISECT-NEXT: BISECT: NOT running pass (2) karat-divisions on tenth
//
// RUN: %karat-opt -passes=karat -debug-counter=karat-rewrite=3 -pass-remarks=karat \
// RUN:   -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=ONE
// ONE: limb loop
// ONE-NOT: remark
#include "harness.h"
#include <karat.h>

static u8 table[9][7] = {{1}, {2}, {3}, {4}, {5}, {6}, {7}, {8}, {9}};

NOINLINE u16 tenth(u16 x) { return x / 10; }
NOINLINE u8 pick(u8 i) { return table[i][0] += 3; }
NOINLINE u32 both(u32 a, u32 b) { return (u32)((u64)a * b >> 32) ^ a * b; }
NOINLINE u8 overflows(u32 a, u32 b) { return __builtin_mul_overflow(a, b, &a); }
NOINLINE void wide(u128 *r, const u64 *a) { *r = (u128)a[0] * a[1]; }

NOINLINE void rows(u8 *restrict r, const u8 *a, const u8 *b) {
  for (u8 i = 0; i < 24; i++)
    r[i] = 0;
  for (u8 i = 0; i < 12; i++) {
    u16 sum = 0;
    for (u8 j = 0; j < 12; j++, sum >>= 8)
      r[i + j] = sum += (u16)a[i] * b[j] + r[i + j];
    r[i + 12] = sum;
  }
}

NOINLINE void square(void *r, const void *a) { karat_sqr(r, a, 12); }

int main(void) {
  for (u8 i = 0; i < 9; i++) {
    u64 a[3], r[3];
    u128 p;
    for (u8 j = 0; j < 3; j++)
      a[j] = draw64();
    note64(tenth(a[0]) ^ pick(i) ^ both(a[0], a[1]) ^ overflows(a[1], a[2]));
    wide(&p, a);
    note64(p ^ p >> 64);
    rows((u8 *)r, (u8 *)a, (u8 *)a + 12);
    note64(r[0] ^ r[1] ^ r[2]);
    square(r, a);
    note64(r[0] ^ r[1] ^ r[2]);
  }
  report("inspect");
  return 0;
}
