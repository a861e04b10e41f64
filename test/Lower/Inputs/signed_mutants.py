"""Prints a C program of products of signed short limbs, most of them slightly wrong.

Usage: signed_mutants.py SEED COUNT. The first loops are right, and have FileCheck lines for
their remarks. The others have one choice replaced. Some calls have a limb that is not short.
"""

import random

from mutation import mutate, print_heading, print_program, spell

# D is a signed type for sums, W the bits in use, N the length.
COLUMNS = """
  D sum = {0|1|-1};
  for (int k = 0; k < 2 * N - 1; k++) {
    for (int j = k < N ? 0 : k - N + 1; j <= k && j < N; j++) sum {+=|-=} (D)a[j] * OTHER[k - j];
    r[k] = sum & {MASK|MASK >> 1|(MASK - (k == 3))}, sum >>= {W|(W + 1)};
  }
  r[2 * N - 1] = {sum|sum & MASK|sum & 1};"""
FORMS = [
    COLUMNS.replace("OTHER", "{b|a}"),
    COLUMNS.replace("OTHER", "{a|b}"),
    """
  for (int i = 0; i < N; i++) {
    D w = {0|i == 2};
    for (int j = 0; j < N; j++) {
      w += (D){a[i]|(a[i] & MASK)} * b[j] {+|-} r[i + j];
      r[i + j] = w & MASK;
      w >>= W;
    }
    r[i + N] {=|+=} w;
  }""",
]
# The bits of a limb, those in use, and the length.
RADICES = [(16, 13, 13), (32, 26, 8), (16, 12, 14), (32, 24, 8), (16, 9, 16)]

MAIN = """
#ifndef ROUNDS
#define ROUNDS 32
#endif
static u32 memory[48];

static void shorten(u8 size, u8 bits, u8 round) {
  for (u8 *limb = (u8 *)memory; limb != (u8 *)(memory + 48); limb += size) {
    u32 value = 0, sign = (u32)1 << bits;
    memcpy(&value, limb, size);
    value = round == 0 ? sign : round == 1 ? sign - 1 : round == 2 ? ~(u32)0 : value;
    value = (value & (sign - 1)) - (value & sign);
    memcpy(limb, &value, size);
  }
}

static void run(void (*f)(void *, const void *, const void *, u8), u8 n, u8 size, u8 bits, const char *name) {
  for (u8 i = 0; i < ROUNDS; i++) {
    u32 *r = memory, *a = memory + (i == 5 ? 1 : 24), *b = memory + 36;
    draw(memory, sizeof memory);
    shorten(size, bits, i);
    if (i >= 26)
      ((u8 *)(i % 3 == 0 ? r : i % 3 == 1 ? a : b))[size * (i < 29 ? n : 1) - 1] ^= 0x80;
    f(r, a, b, i == 7 ? n - 1 : n);
    note(memory, sizeof memory);
  }
  report(name);
}
"""


def print_loop(index: int, rng: random.Random) -> str:
    is_right = index < len(RADICES) * len(FORMS)
    bits, used, limbs = RADICES[index // len(FORMS)] if is_right else rng.choice(RADICES)
    words = {"D": f"int{2 * bits}_t", "W": used, "MASK": 2**used - 1, "N": "n" if index % 2 else limbs}
    print_heading(index, f"int{bits}_t", f"{{{{.*}}}} {used} bits and a sign" if is_right else None)
    print(f"NOINLINE void f{index}(void *to, const void *x, const void *y, u8 n) {{")
    print(f"  l{index} *r = to;\n  const l{index} *a = x, *b = y;")
    print(spell(mutate(FORMS[index % len(FORMS)], None if is_right else rng), words) + "\n}")
    return f'run(f{index}, {limbs}, {bits // 8}, {used}, "f{index}");'


print_program(print_loop, MAIN)
