// -mmcu=atmega2560 -O2
#include "random.h"
typedef struct {
  s8 m0;
} S0;
static NOINLINE S0 make_S0(u64 x) {
  S0 s;
  s.m0 = x >> 0 ^ 0;
  return s;
}
NOINLINE u64 sum_S0(S0 s) {
  u64 x = 0;
  x = (x << 3 | x >> 61) + s.m0;
  return x;
}
const FLASH S0 flash_S0[4] = {{0}, {1}, {0}, {1}};
typedef struct {
  u64 m0;
  u64 m1;
  s16 m2;
  u8 m3 : 6;
  u8 m4;
  u16 m5;
  s16 m6;
} S1;
static S1 make_S1(u64 x) {
  S1 s;
  s.m0 = x >> 0 ^ 0;
  s.m1 = x >> 8 ^ 1;
  s.m2 = x >> 16 ^ 2;
  s.m3 = x >> 24 ^ 3;
  s.m4 = x >> 32 ^ 4;
  s.m5 = x >> 0 ^ 5;
  s.m6 = x >> 8 ^ 6;
  return s;
}
static NOINLINE u64 sum_S1(S1 s) {
  u64 x = 0;
  x = (x << 3 | x >> 61) + s.m0;
  x = (x << 3 | x >> 61) + s.m1;
  x = (x << 3 | x >> 61) + s.m2;
  x = (x << 3 | x >> 61) + s.m3;
  x = (x << 3 | x >> 61) + s.m4;
  x = (x << 3 | x >> 61) + s.m5;
  x = (x << 3 | x >> 61) + s.m6;
  return x;
}
const FLASH S1 flash_S1[4] = {{0, 1, 1, 1, 0, 1, 1},
                              {0, 1, 1, 1, 1, 0, 1},
                              {1, 1, 0, 1, 0, 1, 1},
                              {1, 0, 0, 1, 1, 1, 0}};
DEFINE_GATHER(STRUCT_CASE('0', S0) STRUCT_CASE('1', S1))
DEFINE_TABLES(u16, 60ul, 257ul, 4294901761ul, 121666ul)
NOINLINE s64 f0(u16 p0, s32 p1, S1 p2, u64 p3, s32 p4, S1 p5, s32 p6, s16 p7) {
  typedef u64 cell;
  cell frame[70];
  draw(frame, sizeof frame);
  for (u8 i = draw64() & 1; i < 2; i++) {
  }
  for (u8 i = draw64() & 1; i < 2; i++) {
  }
  note64(p7);
  return (
      (s32)(0u +
            (u32)(1u * (u32)((u64)(u8)p6 + (u8)frame[68]) * (u32)(u32)p5.m1) +
            (u32)(p3 & 67108863ull)) >>
      21);
}
NOINLINE u16 f1(u32 p0, s32 p1, u8 p2, u16 p3, S0 p4) {
  return ((u128)(0u +
                 (u128)(1u * (u128)((u64)(u32)p3 - (u32)p2) * (u128)(u32)p3)) >>
          0);
}
DEFINE_HANDLER(u32, u16, (x))
int main(void) {
  for (u8 i = 0; i < 6; i++) {
    u64 a = draw64(), b = draw64(), c = draw64();
    note64(f0(b, b, make_S1(b), b, a, make_S1(b), c, a));
    note64(f1(c, b, c, b, make_S0(b)));
  }
  stop_interrupts();
  report("checksum");
  return 0;
}
