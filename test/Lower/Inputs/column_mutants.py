"""Prints a C program of polynomial, wrapped and big-endian products, most of them slightly wrong.

Usage: column_mutants.py SEED COUNT. The first loops are right, and have FileCheck
lines for their remarks. The others have one choice replaced.
"""

import random

from mutation import mutate, print_heading, print_program, spell

# L is a limb, D a wider type, W the bits of a limb, N the length. Each form lists its W and N.
POLYNOMIALS = [(16, 16), (32, 17), (16, 19), (64, 16)]
FORMS = [
    (
        "coefficients: ",
        POLYNOMIALS,
        """
  for (int k = 0; k < {2 * N - 1|N}; k++) r[k] = {0|k == 5};
  for (int i = {0|1}; i < N; i++)
    for (int j = 0; j < {N|N - (i == 3)}; j++) r[i + j] {+=|-=|^=} (D)a[i] * {b[j]|a[j]|b[N - 1 - j]};""",
    ),
    (
        "modulo x^{{[0-9]+}} + 1",
        POLYNOMIALS,
        """
  for (int k = 0; k < N; k++) {
    L sum = {0|r[k]|1};
    for (int j = 0; j <= k; j++) sum += (D)a[j] * b[k - j];
    for (int j = k + {1|2}; j < N; j++) sum {-=|+=} (D)a[j] * b[N + k - j];
    r[k] = {sum|sum & 0x1fff};
  }""",
    ),
    (
        "modulo x^{{[0-9]+}} - 1",
        POLYNOMIALS,
        """
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      r[i + j < N ? i + j : {i + j - N|i + j - N + 1}] += (D)a[i] * b[j] {+ 0|+ (i == j)|* 3};""",
    ),
    (
        "with its upper columns times 38",
        [(8, 32), (16, 8), (8, 13)],
        """
  u64 sum = {0|1};
  for (int k = 0; k < N; k++) {
    int j = 0;
    for (; j <= k; j++) sum += (D)a[j] * b[k - j];
    for (; j < {N|N - 1}; j++) sum += (u64)a[j] * b[k + N - j] * {38|255|(38 + (k == 2))};
    r[k] = sum, sum >>= W;
  }
  r[N] = {sum|sum + 1}, r[N + 1] = sum >> W;""",
    ),
    (
        "(big-endian)",
        [(8, 12), (16, 7), (32, 3)],
        """
  for (int i = 0; i < 2 * N; i++) r[i] = 0;
  for (int i = N - 1; i >= 0; i--) {
    u64 sum = 0;
    for (int j = N - 1; j >= 0; j--)
      r[i + j + 1] = sum += r[i + j + 1] + (u64)a[{i|N - 1 - i}] * {b|a}[{j|N - 1 - j}], sum >>= W;
    r[i] = sum;
  }
  r[2 * N] = {0|r[0]|r[2 * N - 1]};""",
    ),
]

MAIN = """
static u32 memory[130];
static void run(void (*f)(void *, const void *, const void *), u8 size, const char *name) {
  for (u8 i = 0; i < 24; i++) {
    u32 *r = memory, *a = memory + (i == 5 ? 1 : i == 6 ? 0 : 64), *b = memory + 96;
    draw(memory, sizeof memory), draw(a, size), draw(b, size);
    if (i < 3)
      memset(a, 0xff, size), memset(b, 0xff, size - i);
    f(r, a, b);
    note(memory, sizeof memory);
  }
  report(name);
}
"""


def print_loop(index: int, rng: random.Random) -> str:
    is_right = index < len(POLYNOMIALS) * len(FORMS)
    meaning, sizes, form = FORMS[index % len(FORMS)]
    bits, limbs = sizes[index // len(FORMS) % len(sizes)] if is_right else rng.choice(sizes)
    words = {"L": f"l{index}", "D": f"u{max(32, bits)}", "W": bits, "N": limbs}
    print_heading(index, f"u{bits}", f"{{{{.*}}}}{meaning}" if is_right else None)
    print(f"NOINLINE void f{index}(void *to, const void *x, const void *y) {{")
    print(f"  l{index} *r = to;\n  const l{index} *a = x, *b = y;")
    print(spell(mutate(form, None if is_right else rng), words) + "\n}")
    return f'run(f{index}, {limbs * bits // 8}, "f{index}");'


print_program(print_loop, MAIN)
