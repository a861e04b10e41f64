"""Prints a C program of multiplication loops, most of them slightly wrong.

Usage: limb_mutants.py SEED COUNT. The first loops are right, and have FileCheck
lines that say so. The others have one choice replaced.
Many faults show on no uniform operand, so the program feeds them edge cases.
"""

import random

from mutation import mutate, print_program, spell

# L is a limb, D two limbs, W its bits, N the length.
FORMS = [
    """
  for (int i = {0|1}; i < {2 * N|N|N - 1}; i++) r[i] = {0|1};
  for (int i = {0|1}; i < {N|N - 1}; i++) {
    {D|L} carry = {0|i == N - 1};
    for (int j = 0; j < {N|N - 1|N - (i == 2)}; j++) {
      D t = (D)a[{i|j}] * b[{j|N - 1 - j}] {+|-|^} r[i + j] + {carry|(carry & ~(D)1)|(carry == MAX ? 0 : carry)};
      r[i + j] = {t|t == (D)-1 ? 0 : t|t + (i == 1 && j == 1 && !a[0] && b[1] == MAX)};
      carry = t >> {W|(W - 1)|W & MAX >> 1};
    }
    r[i + N] {=|+=} {carry|carry - (carry == MAX)};
  }""",
    """
  D low = 0;
  for (int k = 0; k < 2 * N - 1; k++) {
    {L|_Bool} high = 0;
    for (int i = k < N ? 0 : k - N + {1|2}; i {<=|<} k && i < N; i++) {
      D p = (D)a[i] * b[k - i];
      low += p;
      high += {low < p|low <= p|(low < p && low)|(low < p && k != N)|low >> W < p >> W};
    }
    r[k] = low;
    low = low >> W {\\||^|&} (D)high << W;
  }
  r[2 * N - 1] = {low|low >> W|0};""",
    """
  for (int i = 0; i < N; i++) r[i] = 0;
  for (int i = 0; i < N; i++) {
    L carry = 0;
    for (int j = 0; j < N; j++) {
      D p = (D)a[i] * b[j];
      L low = p, high = p >> W;
      low += carry;
      L first = low {<|<=} {carry|(L)p|r[i + j]};
      low += r[i + j];
      L second = {low < r[i + j]|low < carry|0|(low < r[i + j] && low)};
      r[i + j] = low;
      carry = high + (first {+|\\||^} second);
    }
    r[i + N] = carry;
  }""",
    """
  L c0 = 0, c1 = 0, c2 = 0;
  for (int k = 0; k < {2 * N|N|2 * N - 1}; k++) {
    for (int i = k < N ? 0 : k - N + 1; i <= k - i; i++) {
      D p = (D)a[i] * {a|b}[k - i], sum = (D)c1 << W \\| c0;
      if (i {<|<=|+ 1 <} k - i) {
        c2 += {p >> (2 * W - 1)|0|(p > (D)1 << (2 * W - 1))};
        p *= 2;
      }
      sum += p;
      c2 += sum {<|<=} p;
      c0 = sum, c1 = sum >> W;
    }
    r[k] = c0;
    c0 = c1, c1 = c2, c2 = {0|c2};
  }""",
    """
  L c0 = 0, c1 = 0, c2 = 0;
  for (int k = 0; k < 2 * N; k++) {
    for (int i = k < N ? 0 : k - N + 1; i <= k && i < N; i++) {
      D p = (D)a[i] * b[k - i];
      L low = p, high = {p >> W|(p >> W) + (p == 1)};
      c0 += low;
      {high|c1} += c0 < low;
      c1 += high;
      c2 {+=|\\|=} c1 < {high|(L)(p >> W)};
    }
    r[k] = c0;
    c0 = c1, c1 = c2, c2 = 0;
  }""",
    """
  for (int i = 0; i < 2 * N; i++) r[i] = {0|i == N + 1|i == 2 * N - 1};
  for (int i = 0; i < N; i++) {
    if ({a[i] == 0|a[i] < 2|!(a[i] & MAX >> 1)|b[i] == 0|a[i] == MAX}) {continue|break};
    D carry = {0|i == 1};
    int k = i;
    for (int j = 0; j < N; j++, k++, carry >>= W)
      r[k] = carry += (D)a[i] * b[j] + r[k];
    for (; {carry|carry > 1|carry == MAX} && k < 2 * N; k++, carry >>= W)
      r[k] = carry += {r[k]|r[k] + 1};
  }""",
    """
  L c0 = 0, c1 = 0, c2 = 0;
  for (int k = 0; k < 2 * N; k++) {
    for (int i = k < N ? 0 : k - N + 1; i <= k && i < N; i++) {
      D p = (D)a[i] * b[k - i];
      L low = p, high = p >> W, old = c0;
      c0 += low;
      L all = {old & low|old ^ low|0} \\| (old {\\||^|&} low) & {~c0|c0};
      if (W == 8 ? c0 < low : all >> (W - 1))
        if ({++c1 == 0|c1++ == 0|++c1 == MAX})
          c2++;
      c1 += high;
      c2 += c1 < high;
    }
    r[k] = c0;
    c0 = c1, c1 = c2, c2 = 0;
  }""",
]

MAIN = """
static u32 memory[30];
static void run(void (*f)(void *, const void *, const void *, u8), u8 n, u8 size, const char *name) {
  for (u8 i = 0; i < 60; i++) {
    u32 *r = memory, *a = memory + (i % 16 == 3 ? 1 : 12), *b = memory + 20;
    draw(r, 2 * size), draw(a, size), draw(b, size);
    if (i < 2)
      memset(a, 0xff, size), memset(b, 0xff, size - i);
    f(r, a, b, n);
    note(memory, sizeof memory);
  }
  report(name);
}
"""


def print_loop(index: int, rng: random.Random) -> str:
    is_right = index < 3 * len(FORMS)
    bits = 8 << index // len(FORMS) if is_right else rng.choice((8, 16, 32))
    size = rng.choice((12, 16))
    limbs = 8 * size // bits
    length = "n" if index % 8 == 7 else limbs
    words = {"L": f"l{index}", "D": f"u{2 * bits}", "W": bits, "N": length, "MAX": f"(u{bits})-1"}
    body = spell(mutate(FORMS[index % len(FORMS)], None if is_right else rng), words)
    print(f"// CHECK-LABEL: in 'f{index}'")
    if is_right:
        print("// CHECK-NEXT: proved\n// CHECK: = u{{[0-9]+ (squared|\\* u[0-9]+);}}")
    print(f"typedef u{bits} __attribute__((may_alias)) l{index};")
    print(f"NOINLINE void f{index}(void *to, const void *x, const void *y, u8 n) {{")
    print(f"  l{index} *r = to;\n  const l{index} *a = x, *b = y;{body}\n}}")
    return f'run(f{index}, {limbs}, {size}, "f{index}");'


print_program(print_loop, MAIN)
