"""Prints a C program of loops that pass once along long numbers, most of them slightly wrong.

Usage: row_mutants.py SEED COUNT. The first loops are right, and have FileCheck
lines for their remarks. The others have one choice replaced.
"""

import random

from mutation import mutate, print_heading, print_program, spell

# L is a limb, D two limbs, W its bits, N the length, k a limb from the caller.
FORMS = [
    (
        "a sum",
        """
  D c = {0|1|2|k & 3};
  for (int i = {0|1}; i < N; i++) {
    c += (D)a[i] {+|^|-} b[{i|0}];
    r[i] = {c|c + (c == MAX)};
    c >>= {W|W - 1};
  }
  return {c|c + 1|r[0]};""",
    ),
    (
        "a sum",
        """
  L c = k & {1|3};
  for (int i = 0; i < N; i++) {
    L x = a[i], sum = x + b[i] + c;
    if ({sum != x|sum != 0|1}) c = sum {<|<=} x;
    r[i] = sum;
  }
  return c;""",
    ),
    (
        "a difference",
        """
  L c = {0|1|2};
  for (int i = 0; i < N; i++) {
    L x = {r|b}[i], d = x - a[i] {-|+} c;
    if ({d != x|d != MAX|1}) c = d {>|>=} x;
    r[i] = d;
  }
  return {(L)-c|c};""",
    ),
    (
        "a difference",
        """
  L c = 0;
  for (int i = 0; i < N; i++) {
    D d = (D)b[i] - a[i] - {c|2 * c};
    r[i] = d;
    c = d >> {W|(W - 1)} & {1|3};
  }
  return c;""",
    ),
    (
        "a comparison",
        """
  L c = {0|1};
  for (int i = 0; i < N; i++)
    c = ((D)a[i] - b[i] {-|+} c) >> {W|(W - 1)} & 1;
  return c;""",
    ),
    (
        "a shift",
        """
  L c = {0|1|k};
  for (int i = N; i--;) {
    L x = r[i];
    r[i] = x >> {1|2} {\\||^|&} c;
    c = x << (W - {1|2});
  }
  return {0|c};""",
    ),
    (
        "a shift",
        """
  L c = {0|1};
  for (int i = 0; i < N; i++) {
    L x = a[i];
    r[i] = (x << 3) {\\||+|-} c;
    c = {x|r[i]} >> (W - {3|4});
  }
  return 0;""",
    ),
    (
        "a multiple added",
        """
  D c = {k|(D)k << 1|0};
  for (int i = 0; i < n; i++) {
    c += (D)a[i] * {k|(L)(k + i)|b[i]} {+|-|^} r[i];
    r[i] = {c|c + !k};
    c >>= {W|W - 1};
  }
  return {c|c >> 1};""",
    ),
    (
        "a multiple",
        """
  D sum = 0;
  L c = {0|1};
  for (int i = 0; i < n; i++) {
    sum = (D)a[i] * {10|k|a[i]} + {c|c / 2};
    r[i] = sum;
    c = sum >> W;
  }
  return {sum|sum + c};""",
    ),
    (
        "a multiple subtracted",
        """
  L c = 0;
  for (int i = 0; i < n; i++) {
    D product = (D)a[i] * k + c;
    L x = b[i], d = x {-|+} (L)product;
    c = (product >> W) {+|-|\\|} (d {>|>=} x);
    r[i] = d;
  }
  return c;""",
    ),
    (
        "a multiple added in limbs",
        """
  unsigned short __attribute__((may_alias)) *to16 = to, c = {word >> 16|0};
  const __typeof__(*to16) *from = p, times = word;
  for (unsigned i = 0; i < n * sizeof(L) / 2; i++) {
    u32 t = (u32)from[i] * ((u32)times << (W == 16)) {+|-|^} (u32)to16[i] + {c|(c & 0x7fff)};
    to16[i] = t & {(0x7fff >> (W / 16))|0x7ffe|0xffff};
    c = t >> {(15 - W / 16)|(15 - W / 16) & 0x7fff|16};
  }
  return {c|c >> 1};""",
    ),
    (
        "a product",
        """
  const u8 rows = n / 2, more = n - n / 3;
  memset(r, {0|0|1}, sizeof(L) * {more|(more / 2)});
  for (int i = {0|1}; i < rows; i++) {
    D c = {0|1};
    for (int j = 0; j < {more|more - i}; j++)
      r[i + j] = c += (D)a[{i|j|0}] * b[j] + r[i + j], c >>= W;
    r[i + {more|more + 1|more - 1}] {=|+=} {c|c + 1|(u8)c|c >> 1};
  }
  return 0;""",
    ),
]

MAIN = """
static u32 memory[44];
static void run(u32 (*f)(void *, const void *, const void *, u8, u32), u8 n, u8 size, const char *name) {
  static const u8 places[][2] = {{0, 14}, {14, 14}, {27, 14}, {15, 14}, {13, 14}, {0, 27}, {0, 14}};
  for (u8 i = 0; i < 42; i++) {
    u32 *r = memory + places[i % 7][0], *a = memory + places[i % 7][1], *b = memory + 27;
    draw(r, size), draw(a, size), draw(b, size);
    if (i < 2)
      memset(a, 0xff, size), memset(b, 0xff * i, size);
    note64(f(r, a, b, i % 4 ? n : i / 4 % n, draw64()));
    note(memory, sizeof memory);
  }
  report(name);
}
"""


def print_loop(index: int, rng: random.Random) -> str:
    is_right = index < 3 * len(FORMS)
    bits = 8 << index // len(FORMS) if is_right else rng.choice((8, 16, 32))
    size = rng.choice((20, 36, 48))
    limbs = 8 * size // bits
    words = {"L": f"l{index}", "D": f"u{2 * bits}", "W": bits, "MAX": f"(u{bits})-1"}
    meaning, form = FORMS[index % len(FORMS)]
    body = spell(mutate(form, None if is_right else rng), words | {"N": "n" if index % 2 else limbs})
    print_heading(index, f"u{bits}", f"{meaning} of" if is_right else None)
    print(f"NOINLINE u32 f{index}(void *to, const void *p, const void *q, u8 n, u32 word) {{")
    print(f"  l{index} *r = to, k = word;\n  const l{index} *a = p, *b = q;{body}\n}}")
    return f'run(f{index}, {limbs}, {size}, "f{index}");'


print_program(print_loop, MAIN)
