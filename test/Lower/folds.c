// Remainders of long products by a constant, with and without a short form.
// RUN: %at-each-level %s -fforce-enable-int128
// RUN: %karat-cc -O2 -fforce-enable-int128 -Rpass=karat -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s
// CHECK: remark: u70 = u64 * 0x3b
#include "harness.h"

#define MODULO(name, wide, narrow, m)                                          \
  NOINLINE static narrow name(narrow a, narrow b) { return (wide)a * b % (m); }

MODULO(prime64, u128, u64, 0xffffffffffffffc5)
MODULO(mersenne61, u128, u64, 0x1fffffffffffffff)
MODULO(goldilocks, u128, u64, 0xffffffff00000001)
MODULO(prime57, u128, u64, 0x1fffffffffffff3)
MODULO(shapeless, u128, u64, 0x9e3779b97f4a7c15)
MODULO(mersenne31, u64, u32, 0x7fffffff)
MODULO(prime32, u64, u32, 0xfffffffb)
MODULO(longest_offset, u64, u32, 0xffff0001)

int main(void) {
  static const u64 edges[] = {0xffffffffffffffc5, 0x1fffffffffffffff,
                              0xffffffff00000001, 0x7fffffff,
                              0xfffffffb,         0xffff0001};
  for (u16 i = 0; i < 200; i++) {
    u64 a = i < 54 ? edges[i / 9] + i % 3 - 1 : draw64();
    u64 b = i < 54 && i % 9 < 6 ? i % 9 / 3 + 1 : draw64();
    const u64 results[] = {prime64(a, b), mersenne61(a, b),    goldilocks(a, b),
                           prime57(a, b), shapeless(a, b),     mersenne31(a, b),
                           prime32(a, b), longest_offset(a, b)};
    note(results, sizeof results);
  }
  report("remainders");
  return 0;
}
