// Signed limbs of each size, in products of other shapes than n by n limbs.
//
// RUN: %same-as-host %s -O2 -Rpass=karat 2>%t.remarks
// RUN: FileCheck %s <%t.remarks
// RUN: %same-as-host %s -Os -Rpass=karat 2>%t.remarks
// RUN: FileCheck %s <%t.remarks

#include "harness.h"

// The product of n and m limbs of w bits, in `size` limbs. If those are too
// few, the last is zero.
#define PRODUCT(name, limb, wide, w, n, m, size)                               \
  NOINLINE void name(limb *r, const limb *a, const limb *b) {                  \
    wide sum = 0;                                                              \
    for (int k = 0; k < (size) - 1; k++, sum >>= (w)) {                        \
      for (int j = k < (m) ? 0 : k - (m) + 1; j <= k && j < (n); j++)          \
        sum += (wide)a[j] * b[k - j];                                          \
      r[k] = sum & (((wide)1 << (w)) - 1);                                     \
    }                                                                          \
    r[(size) - 1] = (size) == (n) + (m) ? sum : 0;                             \
  }                                                                            \
  static void run_##name(void) {                                               \
    static limb r[size], x[(n) + (m)];                                         \
    const int64_t sign = (int64_t)1 << (w);                                    \
    for (u8 round = 0; round < 24; round++) {                                  \
      draw(x, sizeof x);                                                       \
      for (u8 i = 0; i < (n) + (m); i++) {                                     \
        const int64_t bits =                                                   \
            round > 3 ? x[i] : sign - (i < (n) ? round % 2 : round / 2);       \
        x[i] = (bits & (sign - 1)) - (bits & sign);                            \
      }                                                                        \
      name(r, x, x + (n)), note(r, sizeof r);                                  \
    }                                                                          \
    report(#name);                                                             \
  }

// CHECK-DAG: s180 * s180 in limbs of 15 bits:
PRODUCT(full, int16_t, int64_t, 15, 12, 12, 24)
// CHECK-DAG: {{s182 \* s143|s143 \* s182}} in limbs of 13 bits:
PRODUCT(unequal, int16_t, int32_t, 13, 14, 11, 25)
// CHECK-DAG: s224 * s224 in limbs of 28 bits:
PRODUCT(lower, int32_t, int64_t, 28, 8, 8, 12)
// CHECK-DAG: s208 * s208 in limbs of 26 bits:
PRODUCT(wide, int64_t, int64_t, 26, 8, 8, 16)

int main(void) {
  run_full(), run_unequal(), run_lower(), run_wide();
  return 0;
}
