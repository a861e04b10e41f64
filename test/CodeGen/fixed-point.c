// The host's fixed-point types have other sizes, so there integers stand in.
// RUN: %at-each-level %s -ffixed-point
#include "harness.h"

#ifdef __AVR__
#define CHECK(type, integer, scale, saturates)                                 \
  _Static_assert(sizeof(type) == sizeof(integer), "");                         \
  _Static_assert((type)0.5 == 0.5, "");                                        \
  for (u8 i = 0; i < 30; i++) {                                                \
    integer x = draw64(), y = draw64() | 1;                                    \
    type a = __builtin_bit_cast(type, x), b = __builtin_bit_cast(type, y);     \
    note64(__builtin_bit_cast(integer, a * b));                                \
    if (saturates) {                                                           \
      note64(__builtin_bit_cast(integer, a / b));                              \
      note64(__builtin_bit_cast(integer, a << i % 8));                         \
    }                                                                          \
  }
#else
#define FIT(integer, saturates, value)                                         \
  ({                                                                           \
    s128 v = value,                                                            \
         top = (s128)1 << (8 * sizeof(integer) - ((integer) - 1 < 0)),         \
         bottom = (integer) - 1 < 0 ? -top : 0;                                \
    (integer)(!saturates ? v : v >= top ? top - 1 : v < bottom ? bottom : v);  \
  })
#define CHECK(type, integer, scale, saturates)                                 \
  for (u8 i = 0; i < 30; i++) {                                                \
    integer x = draw64(), y = draw64() | 1;                                    \
    s128 scaled = x * ((s128)1 << scale);                                      \
    note64(FIT(integer, saturates, (s128)x * y >> scale));                     \
    if (saturates) {                                                           \
      note64(                                                                  \
          FIT(integer, 1, scaled / y - (scaled % y && (x < 0) != (y < 0))));   \
      note64(FIT(integer, 1, (s128)x * (1 << i % 8)));                         \
    }                                                                          \
  }
#endif

int main(void) {
  CHECK(_Fract, s16, 15, 0)
  CHECK(unsigned short _Fract, u8, 8, 0)
  CHECK(_Sat short _Fract, s8, 7, 1)
  CHECK(_Sat _Fract, s16, 15, 1)
  CHECK(_Sat unsigned long _Fract, u32, 32, 1)
  report("fractions");
  CHECK(_Sat short _Accum, s16, 7, 1)
  CHECK(_Sat _Accum, s32, 15, 1)
  CHECK(_Sat unsigned _Accum, u32, 16, 1)
  CHECK(_Sat long _Accum, s64, 31, 1)
  report("accumulators");
  return 0;
}
