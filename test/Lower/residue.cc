// karat::residue obeys the laws of a field, and gives the host's results.
// RUN: %same-as-host %s -std=c++11 -O2
// RUN: %same-as-host %s -std=c++20 -Os
// RUN: %karat-cc -O2 -c %s -o %t.o -Rpass=karat 2>&1 | FileCheck %s
// CHECK-DAG: karat_modmul of 64 bits
// CHECK-DAG: karat_modsub of 64 bits
#include "harness.h"
#include <karat_uint.h>

constexpr u64 Prime = (u64{1} << 61) - 1;
const u8 prime[8] = {255, 255, 255, 255, 255, 255, 255, 31};
using Element = karat::residue<64, prime>;

int main() {
  unsigned failures = 0;
  const Element one(1);
  for (unsigned i = 0; i < 12; i++) {
    u64 x = draw64(), y = draw64();
    Element a(x), b(y), c = a;
    failures += static_cast<u64>(a.value()) != x % Prime;
    failures +=
        static_cast<u64>((a + b).value()) != (x % Prime + y % Prime) % Prime;
    failures += (a + b) * (a - b) != a.squared() - b * b;
    failures += a + -a != Element{};
    failures += a.pow(karat::uint<64>(Prime - 2)) != a.inverse();
    c *= b;
    c += one;
    c -= one;
    c /= b;
    failures += c != (b == Element{} ? b : a);
    cswap(a, b, true);
    failures += a != Element(y);
    note((a * b).value().bytes, 8);
  }
  report("residue");
  return failures != 0;
}
