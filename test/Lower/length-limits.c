// A nest whose sums or counters overflow from some length on gets no kernel
// there, and gives what the host gives on both sides of that length.
//
// RUN: %same-as-host %s -O2 -Rpass=karat 2>%t.remarks
// RUN: FileCheck %s <%t.remarks

#include "harness.h"
#include <string.h>

// 65 products of 13-bit limbs do not fit the sum.
// CHECK-DAG: length is from 8 to {{[45][0-9]}} and {{.*}} 13 bits
NOINLINE void short_limbs(u16 *r, const u16 *a, const u16 *b, int n) {
  u32 sum = 0;
  for (int k = 0; k < 2 * n; k++, sum >>= 13) {
    for (int i = k < n ? 0 : k - n + 1; i <= k && i < n; i++)
      sum += (u32)a[i] * b[k - i];
    r[k] = sum & 0x1fff;
  }
}

// The carries of 259 products do not fit a byte.
// CHECK-DAG: length is from 8 to 2{{[0-4][0-9]}} and
NOINLINE void byte_of_carries(u8 *r, const u8 *a, const u8 *b, int n) {
  u16 low = 0;
  for (int k = 0; k < 2 * n; k++) {
    u8 high = 0;
    for (int i = k < n ? 0 : k - n + 1; i <= k && i < n; i++) {
      const u16 product = (u16)a[i] * b[k - i];
      low += product, high += low < product;
    }
    r[k] = low, low = low >> 8 | (u16)high << 8;
  }
}

// The index wraps round from 129 bytes on.
// CHECK-DAG: length is from 8 to 128 and
NOINLINE void byte_index(u8 *r, const u8 *a, const u8 *b, int n) {
  memset(r, 0, n);
  for (int i = 0; i < n; i++) {
    u16 sum = 0;
    u8 k = i;
    for (int j = 0; j < n; j++, k++, sum >>= 8)
      r[k] = sum += (u16)a[i] * b[j] + r[k];
    r[k] = sum;
  }
}

static u16 r[300], a[150], b[150];
static volatile int longer;

int main(void) {
  for (int i = 0; i < 150; i++)
    a[i] = b[i] = 0x1fff;
  for (longer = 40; longer < 70; longer++)
    short_limbs(r, a, b, longer), note(r, sizeof r);
  report("short limbs");
  memset(a, 0xff, sizeof a), memset(b, 0xff, sizeof b);
  for (longer = 225; longer < 270; longer += 4)
    byte_of_carries((u8 *)r, (u8 *)a, (u8 *)b, longer), note(r, sizeof r);
  report("carries");
  for (longer = 126; longer < 132; longer++)
    byte_index((u8 *)r, (u8 *)a, (u8 *)b, longer), note(r, sizeof r);
  report("index");
  return 0;
}
