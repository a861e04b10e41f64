// Fixed-point products become kernels. CodeGen/fixed-point.c runs them.
// RUN: %karat-cc -O2 -ffixed-point -S %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=__mul
// RUN: %karat-cc -O2 -ffixed-point -Rpass=karat -c %s -o %t.o 2>&1 \
// RUN:   | grep -c 'remark: .*proved' | FileCheck %s --check-prefix=COUNT
// CHECK: muls
// COUNT: 24

#define PRODUCT(name, type)                                                    \
  type name(type a, type b) { return a * b; }
#define SIZES(name, prefix, type)                                              \
  PRODUCT(name##_short, prefix short type)                                     \
  PRODUCT(name##_plain, prefix type)                                           \
  PRODUCT(name##_long, prefix long type)

SIZES(fract, , _Fract)
SIZES(ufract, unsigned, _Fract)
SIZES(accum, , _Accum)
SIZES(uaccum, unsigned, _Accum)
SIZES(sat_fract, _Sat, _Fract)
SIZES(sat_ufract, _Sat unsigned, _Fract)
SIZES(sat_accum, _Sat, _Accum)
SIZES(sat_uaccum, _Sat unsigned, _Accum)
