"""Writes a program that orders wide numbers against constants whose parts are at their limits."""

import itertools
import sys

bits = int(sys.argv[1])
PARTS = (0, 0xFFFFFFFF, 0x7FFFFFFF, 0x80000000, 5)
USES = (
    "x > c ? 3 : 9",
    "x >= c ? 3 : 9",
    "x < c ? 3 : 9",
    "x <= c ? 3 : 9",
    "(x > c) - (x < c)",
    "__builtin_elementwise_min(x, c)",
    "__builtin_elementwise_max(x, c)",
    "__builtin_elementwise_add_sat(x, c)",
    "__builtin_elementwise_sub_sat(x, c)",
    "__builtin_elementwise_sub_sat(c, x)",
    "__builtin_add_overflow(x, c, &x) ? 3 : 9",
    "__builtin_sub_overflow(x, c, &x) ? 3 : 9",
    "__builtin_sub_overflow(c, x, &x) ? 3 : 9",
    "x > (c | (x & 0x100000000)) ? 3 : 9",
)
sign, uses = sys.argv[2], USES[int(sys.argv[3]) :: int(sys.argv[4])]
kind = f"{sign}{bits}"
print('#include "harness.h"')
print(f"""static void around({kind} f({kind}), u{bits} c) {{
  for (u8 i = 0; i < 36; i++) {{
    u{bits} x = (i & 1 ? c : ~c) + (s8)(i / 2 % 3 - 1) + ((u{bits})(s8)(i / 6 % 3 - 1) << (i < 18 ? 32 : {bits - 32}));
    {kind} r = f(x);
    note(&r, sizeof r);
  }}
}}""")
calls = []
for number, use in enumerate(uses):
    for index, (high, low) in enumerate(itertools.product(PARTS, PARTS)):
        middle = f" | (u128){0xFFFFFFFFFFFFFFFF * (index % 2)}ull << 32" if bits > 64 else ""
        constant = f"((u{bits}){high}ull << {bits - 32}{middle} | {low}ull)"
        print(f"NOINLINE {kind} f{number}_{index}({kind} x) {{ const {kind} c = {constant}; return {use}; }}")
        calls.append(f"around(f{number}_{index}, {constant});")
    calls.append(f'report("{use}");')
print("int main(void) {", *calls, "return 0; }", sep="\n")
