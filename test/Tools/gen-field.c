// The field operations of `karat gen` do what the plain C of karat.h does.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: karat gen --library=field --modulus=7ffffffffffffff1 modmul64 modsqr64 \
// RUN:   modadd64 modsub64
// RUN: karat gen --library=more --count=5 lookup64 shl64 shr64 mul_mixed64 \
// RUN:   is_zero64 less64 cmov64 mulsub64
// RUN: avr-gcc -mmcu=atmega328p -std=c99 -Os %includes -Ifield/src -Imore/src %s \
// RUN:   %S/../Inputs/harness.c field/src/*.S more/src/*.S -o all.elf
// RUN: karat run all.elf
//
// A kernel file has the hints that prove it again.
// RUN: karat gen --op=modmul_lazy --bits=128 --modulus=7fffffffffffffffffffffffffffffff -o fold.S
// RUN: karat gen --op=modmul --bits=40 --modulus=9abcdef123 -o barrett.S
// RUN: karat gen --op=lookup --bits=40 --count=3 -o lookup.S
// RUN: karat verify fold.S barrett.S lookup.S | FileCheck %s
// CHECK: proved karat_modmul_lazy128: {{.*}}, lazily modulo 0x7f
// CHECK: proved karat_modmul40: {{.*}}, modulo 0x9abcdef123, in place
// CHECK: proved karat_lookup40: {{.*}}, entry r20:u2 of 3
//
// RUN: not karat gen --op=modadd --bits=64 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: modadd: a kernel needs a constant modulus; see --bits, --modulus and --count
// RUN: not karat gen --op=modadd --bits=8 --modulus=100 2>&1 | FileCheck %s --check-prefix=WIDE
// WIDE: the modulus has 9 bits, and the result only 8
// RUN: not karat gen --op=lookup --bits=8 --count=65 2>&1 | FileCheck %s --check-prefix=MANY
// MANY: a constant count from 1 to 64
#include "field.h"
#include "harness.h"
#include "more.h"
#include <karat.h>
#include <string.h>

static u8 a[40], b[8], made[13], plain[13];
static const u8 m[8] = {0xf1, 255, 255, 255, 255, 255, 255, 127};

#define SAME(generated, portable)                                              \
  if ((generated), (portable), memcmp(made, plain, sizeof made))               \
  return 1

int main(void) {
  for (u8 i = 0; i < 60; i++) {
    draw(a, sizeof a);
    draw(b, sizeof b);
    a[7] %= 127;
    b[7] %= 127;
    SAME(karat_modmul64(made, a, b), karat_modmul(plain, a, b, m, 8));
    SAME(karat_modsqr64(made, a), karat_modsqr(plain, a, m, 8));
    SAME(karat_modadd64(made, a, b), karat_modadd(plain, a, b, m, 8));
    SAME(karat_modsub64(made, a, b), karat_modsub(plain, a, b, m, 8));
    SAME(karat_lookup64(made, a, i % 5), karat_lookup(plain, a, i % 5, 5, 8));
    SAME(karat_cmov64(made, b, i % 2), karat_cmov(plain, b, i, 8));
    SAME(karat_shl64(made, a), karat_shl(plain, a, 5, 8));
    SAME(karat_shr64(made, a), karat_shr(plain, a, 5, 8));
    SAME(karat_mul_mixed64(made, a, b), karat_mul_mixed(plain, a, 5, b, 8));
    SAME(karat_mulsub64(made, a, b, i), karat_mulsub(plain, a, b, i, 8));
    SAME(*made = karat_less64(a, b), *plain = karat_less(a, b, 8));
    SAME(*made = karat_is_zero64(a), *plain = karat_is_zero(a, 8));
  }
  return 0;
}
