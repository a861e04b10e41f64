// Shifts and rotations of each width, by each constant and by a variable.
// RUN: env LEVELS="-O2 -Os,-flto -Oz" %at-each-level %s
// RUN: env LEVELS=-Os %at-each-level %s -mmcu=atmega2560
// RUN: karat-cc -mmcu=atmega1284p -O2 %includes %s %S/../Inputs/harness.c -o %t.elf
// RUN: karat run --time=left_u64,right_s32,rotate_7,carry %t.elf 2>&1 | FileCheck %s --check-prefix=TIME
// RUN: %karat-cc -O2 -S %s -o - | FileCheck %s
// TIME: left_u64: {{[0-9]+}} to 117 cycles
// TIME: right_s32: {{[0-9]+}} to 69 cycles
// TIME: rotate_7: 15 cycles
// TIME: carry: {{2[0-9]}} cycles
#include "harness.h"

#define ROTATE(T, x, n)                                                        \
  ((T)((x) << ((n) & (8 * sizeof(T) - 1)) |                                    \
       (x) >> (-(n) & (8 * sizeof(T) - 1))))
#define VARIABLE(U, S)                                                         \
  NOINLINE U left_##U(U x, u8 n) {                                             \
    return (U)(1u * x << (n & (8 * sizeof x - 1)));                            \
  }                                                                            \
  NOINLINE U right_##U(U x, u8 n) { return x >> (n & (8 * sizeof x - 1)); }    \
  NOINLINE S right_##S(S x, u8 n) { return x >> (n & (8 * sizeof x - 1)); }    \
  NOINLINE U up_##U(U x, u8 n) { return ROTATE(U, 1u * x, n); }                \
  NOINLINE U down_##U(U x, u8 n) { return ROTATE(U, 1u * x, -n); }             \
  NOINLINE U bytes_##U(U x, u8 n) { return x >> 8 * (n % sizeof x); }          \
  static void vary_##U(U x, u8 n) {                                            \
    note64(left_##U(x, n)), note64(right_##U(x, n)), note64(right_##S(x, n));  \
    note64(up_##U(x, n)), note64(down_##U(x, n)), note64(bytes_##U(x, n));     \
  }
VARIABLE(u16, s16)
VARIABLE(u32, s32)
VARIABLE(u64, s64)

// Whole results, and those of which only a part is used or can be set.
#define BY(n)                                                                  \
  note64((s64)x / ((s64)1 << (n) % 63));                                       \
  note64(x << (n)), note64(x >> (n)), note64((s64)x >> (n));                   \
  note64((u16)(x >> (n))), note64((u32)((s64)x >> (n))),                       \
      note64((u64)y << (n));                                                   \
  note64((s64)(s32)y >> (n)), note64((x >> 24) * 2 >> (n)),                    \
      note64(ROTATE(u64, x, n));                                               \
  note64(ROTATE(u32, y, n)), note64(ROTATE(u16, 1u * (u16)y, n)),              \
      note64(ROTATE(u8, (u8)y, n));
#define EIGHT(n)                                                               \
  NOINLINE void from_##n(u64 x, u32 y) {                                       \
    BY(n)                                                                      \
    BY(n + 1) BY(n + 2) BY(n + 3) BY(n + 4) BY(n + 5) BY(n + 6) BY(n + 7)      \
  }
EIGHT(0)
EIGHT(8)
EIGHT(16)
EIGHT(24)
EIGHT(32)
EIGHT(40)
EIGHT(48)
EIGHT(56)

// CHECK-LABEL: rotate_7:
// CHECK: bst
// CHECK: bld
// CHECK-NOT: lsl
// CHECK: ret
NOINLINE u32 rotate_7(u32 x) { return x << 7 | x >> 25; }
NOINLINE s64 carry(s64 x) { return x >> 26; }

int main(void) {
  for (u8 n = 0; n < 128; n++) {
    u64 x = draw64();
    vary_u16(x, n), vary_u32(x, n), vary_u64(x, n);
  }
  report("variable");
  for (u8 i = 0; i < 12; i++) {
    u64 x = draw64();
    u32 y = draw64();
    from_0(x, y), from_8(x, y), from_16(x, y), from_24(x, y);
    from_32(x, y), from_40(x, y), from_48(x, y), from_56(x, y);
    note64(rotate_7(y)), note64(carry(x));
  }
  report("constant");
  return 0;
}
