// On the host, each operator is compared with that of _BitInt. In simavr, the
// results are compared with the host's.
// RUN: %host-cc -c %S/../Inputs/harness.c -o %t.harness.o
// RUN: %host-cc -std=c++11 -nostdinc++ -Wall -Wextra -Werror -DORACLE %s \
// RUN:   %t.harness.o -o %t.oracle
// RUN: %t.oracle
// RUN: %same-as-host %s -std=c++11 -O2
// RUN: avr-g++ -mmcu=atmega1284p -std=c++11 -Wall -Wextra -pedantic -Werror \
// RUN:   -Wno-comment -Os %includes %s %t.harness.o -o %t.gcc.elf
// RUN: karat run %t.gcc.elf | diff %t.expected -
// RUN: %same-as-host %s -std=c++20 -Oz
// RUN: %karat-cc -O2 -c %s -o %t.o -Rpass=karat 2>&1 | FileCheck %s
// CHECK-DAG: karat_mul of 136 bits
// CHECK-DAG: karat_mullo of 136 bits
// CHECK-DAG: karat_add of 136 bits
#include "harness.h"
#include <karat_uint.h>

using karat::uint;

static_assert(sizeof(uint<136>) == 17 && __is_trivial(uint<136>),
              "plain bytes");

static unsigned failures;

#ifdef ORACLE
template <unsigned Bits> using Exact = unsigned _BitInt(Bits);

template <unsigned Bits> Exact<Bits> exact(const uint<Bits> &value) {
  Exact<Bits> same = 0;
  __builtin_memcpy(&same, value.bytes, Bits / 8);
  return same;
}
#define EXPECT(ours, theirs) failures += exact(ours) != (theirs)
#else
template <unsigned Bits> void noteValue(const uint<Bits> &value) {
  note(value.bytes, Bits / 8);
}
#define EXPECT(ours, theirs) noteValue(ours)
#endif

template <unsigned Bits> NOINLINE void operators(unsigned count) {
  typedef uint<Bits> U;
  U a, b, c;
  draw(a.bytes, U::size);
  draw(b.bytes, U::size);
  if (count % 5 == 0)
    b = a;
  U divisor = b >> count | 1;
#ifdef ORACLE
  typedef Exact<Bits> E;
  typedef Exact<2 * Bits> Wide;
  E x = exact(a), y = exact(b), z = y >> count | 1;
#endif
  EXPECT(a + b, x + y);
  EXPECT(a - b, x - y);
  EXPECT(a * b, x * y);
  EXPECT(a / divisor, x / z);
  EXPECT(a % divisor, x % z);
  EXPECT(a / (b | 1), x / (y | 1));
  EXPECT(a % (b | 1), x % (y | 1));
  EXPECT((a & b) - (a | ~b) + (-a ^ +b), (x & y) - (x | ~y) + (-x ^ y));
  EXPECT(a << count, x << count);
  EXPECT(a >> count, x >> count);
  EXPECT(U((a < b) | (a <= b) << 1 | (a == b) << 2 | (a != b) << 3 |
           (a >= b) << 4 | (a > b) << 5 | !a << 6),
         E((x < y) | (x <= y) << 1 | (x == y) << 2 | (x != y) << 3 |
           (x >= y) << 4 | (x > y) << 5 | !x << 6));
  EXPECT(mul_wide(a, b), Wide(x) * y);
  EXPECT(sqr_wide(a), Wide(x) * x);
  EXPECT(mul_wide(uint<8>(b), a), Exact<Bits + 8>(x) * Exact<8>(y));
  EXPECT(mul_wide(a, uint<8>(b)), Exact<Bits + 8>(x) * Exact<8>(y));
  EXPECT(a + mul_wide(a, b), x + Wide(x) * y);
  EXPECT(3 * a - 1, E(3) * x - E(1));
  EXPECT(U(-2) + U(0xfffffffful), E(-2) + E(0xfffffffful));
  EXPECT(U(static_cast<u32>(a)), E(u32(x)));
  c = a;
  c *= c;
  c += c;
  c -= b;
  c++;
  EXPECT(c--, E(2) * x * x - y + E(1));
  karat::cswap(a, b, count & 1);
  EXPECT(a, count & 1 ? y : x);
  failures +=
      (a << Bits) || (a >> ~0U) || (a << ~0U) || a / 0 != ~U{} || a % 0 != a;
}

int main() {
  for (unsigned i = 0; i < 48; i++) {
    operators<24>(i % 24);
    operators<136>(i * 11 % 136);
  }
  note64(failures);
  report("uint");
  return failures != 0;
}
