"""Prints a C program of Montgomery reductions and products of short limbs, most of them slightly wrong.

Usage: reduction_mutants.py SEED COUNT. The first loops are right, and have FileCheck lines
for their remarks. The others have one choice replaced. Some calls break what the
loops take for granted: the inverse, the size of the limbs, or that nothing overlaps.
"""

import random

from mutation import mutate, print_heading, print_program, spell

# L is a limb, D two limbs, W the bits in use, N the length, v the inverse of m.
FORMS = [
    (
        "Montgomery reduction",
        """
  L top = {0|1};
  for (int i = 0; i < {N|N - 1}; i++) {
    L q = (D){r[i]|r[i + 1]|(r[i] + (i == 2))} * {v|(L)(v + (i == 1))|m[0]} & {MASK|MASK >> 1};
    D w = {0|i == 3};
    for (int j = 0; j < N; j++) {
      w += (D)q * m[{j|N - 1 - j}] + r[i + j];
      r[i + j] = w & MASK;
      w >>= W;
    }
    w += (D)r[i + N] {+|\\||-} top;
    r[i + N] = w & MASK, top = {w >> W|0};
  }
  return top;""",
    ),
    (
        "Montgomery product",
        """
  for (int i = 0; i < {N + 1|N}; i++) r[i] = 0;
  for (int i = 0; i < N; i++) {
    D w = 0;
    for (int j = 0; j < N; j++) w += (D)a[j] * b[{i|j}] + r[j], r[j] = w & MASK, w >>= W;
    D top = w + r[N];
    L q = (D)r[{0|1}] * v & MASK;
    w = {((D)q * m[0] + r[0]) >> W|(D)q * m[0] >> W|((D)q * m[0] >> W) + 1};
    for (int j = 1; j < N; j++) w += (D)q * m[j] + r[j], r[j - 1] = w & MASK, w >>= W;
    top += w, r[N - 1] = top & MASK, r[N] = {top >> W|0|top >> W & i};
  }
  return 0;""",
    ),
    (
        "Montgomery (square|product)",
        """
  L q[24];
  u64 sum = 0;
  for (int k = 0; k < N; k++) {
    for (int j = 0; j < {k|k - 1}; j++) sum += (D)q[j] * m[k - j];
    for (int j = 0; j <= k; j++) sum += (D)a[j] * {a|b}[k - j];
    q[k] = (D)(L)sum * v & MASK;
    sum = (sum + {(D)q[k] * m[0]|q[k]}) >> W;
  }
  for (int k = N; k < 2 * N; k++) {
    for (int j = k - N + {1|2}; j < N; j++) sum += (u64)((D)q[j] * m[k - j]) + (D)a[j] * a[k - j];
    r[k - N] = sum & MASK, sum >>= W;
  }
  return {sum|sum + 1};""",
    ),
    (
        "(product|u[0-9]+ = )",
        """
  u64 sum = {0|1};
  for (int k = 0; k < 2 * N - 1; k++) {
    for (int j = k < N ? 0 : k - N + 1; j <= k && j < N; j++) sum += (D)a[j] * {b|a}[k - j];
    r[k] = sum & {MASK|MASK >> 1|(MASK - (k == 3))}, sum >>= {W|(W + 1)};
  }
  r[2 * N - 1] = {sum|sum & 1};
  return {N|m[0]|m[1] >> W};""",
    ),
    (
        "(product|u[0-9]+ = )",
        """
  for (int i = 0; i < N; i++) {
    D w = {0|m[0]};
    for (int j = 0; j < N; j++) {
      w += (D)a[i] * b[j] {+|^} r[i + j];
      r[i + j] = w & MASK;
      w >>= W;
    }
    r[i + N] {=|+=} w;
  }
  return 0;""",
    ),
]
# The bits of a limb, those in use, and the length. Columns of whole 32-bit limbs would overflow.
RADICES = [(16, 16, 8), (16, 15, 9), (32, 29, 7), (8, 8, 16), (16, 12, 11), (32, 24, 8), (16, 13, 13)]

MAIN = """
static u32 memory[60];
typedef u32 loop(void *, const void *, const void *, const void *, u32, u8);

static void shorten(void *number, u8 limbs, u8 size, u32 mask) {
  for (u8 *limb = number; limbs--; limb += size)
    for (u8 i = 0; i < size; i++)
      limb[i] &= mask >> 8 * i;
}

static void run(loop *f, u8 n, u8 size, u32 mask, const char *name) {
  for (u8 i = 0; i < 24; i++) {
    u32 *r = memory, *a = memory + (i == 5 ? 1 : 24), *b = memory + 36, *m = memory + 48;
    draw(memory, sizeof memory);
    if (i < 2)
      memset(memory, 0xff, sizeof memory - 48 * i);
    shorten(memory, sizeof memory / size, size, mask);
    m[0] |= 1;
    u32 inverse = m[0];
    for (u8 round = 0; round < 4; round++)
      inverse *= 2 - m[0] * inverse;
    if (i >= 16)
      ((u8 *)(i % 4 == 0 ? r : i % 4 == 1 ? a : i % 4 == 2 ? b : m))[size * (i < 20 ? n : 1) - 1] |= 0x80;
    note64(f(r, a, b, m, i == 6 ? 2 - inverse : -inverse, i == 7 ? n - 1 : n));
    note(memory, sizeof memory);
  }
  report(name);
}
"""


def print_loop(index: int, rng: random.Random) -> str:
    is_right = index < 4 * len(FORMS)
    bits, used, limbs = RADICES[index // len(FORMS)] if is_right else rng.choice(RADICES)
    mask = f"(u{bits}){2**used - 1}u"
    words = {"L": f"l{index}", "D": f"u{2 * bits}", "W": used, "MASK": mask, "N": "n" if index % 2 else limbs}
    meaning, form = FORMS[index % len(FORMS)]
    print_heading(index, f"u{bits}", f"{{{{{meaning}}}}}" if is_right else None)
    print(f"NOINLINE u32 f{index}(void *to, const void *x, const void *y, const void *z, u32 word, u8 n) {{")
    print(f"  l{index} *r = to, v = word;\n  const l{index} *a = x, *b = y, *m = z;")
    print(spell(mutate(form, None if is_right else rng), words) + "\n}")
    return f'run(f{index}, {limbs}, {bits // 8}, {mask}, "f{index}");'


print_program(print_loop, MAIN)
