"""Prints a C program of nests whose length is known only at run time.

Usage: length_mutants.py SEED COUNT. The first nests are right, and have FileCheck lines that
say that they are proved for every length. The others have one choice replaced, most by one that
shows only from ten limbs up, where no trace looks. The program runs each at many lengths.
"""

import random

from mutation import mutate, print_heading, print_program, spell

# L is a limb, D two limbs, W the bits in use, I a counter, n and other lengths, v the inverse of m.
COLUMN = """
      D p = (D)a[i] * b[k - i], sum = ((D)c1 << W \\| c0) + p;
      c2 += {sum < p|(sum < p && i != 10)|(sum < p && c2 < 11)};
      c0 = sum, c1 = sum >> W;"""
NEXT_COLUMN = "r[k] = c0, c0 = c1, c1 = {c2|c2 & 15|(k == 21 ? 0 : c2)}, c2 = 0;"
# Each form has its remark, and whether it is for whole limbs alone.
FORMS = [
    (
        "product",
        False,
        """
  for (I i = 0; i < {n|(n > 12 ? 12 : n)}; i++) r[i] = 0;
  for (I i = 0; i < {n|n - (n == 13)}; i++) {
    D w = {0|i == 11|(i > 9 && i == n - 3)};
    for (I j = 0; j < {n|n - (i == 14)}; j++) {
      w += (D)a[{i|(i == 12 ? 11 : i)}] * b[{j|(j & 15)|(j > 10 ? n - 1 : j)}] + r[i + j];
      r[i + j] = w & MASK, w >>= W;
    }
    r[i + n] = {w|(i > 15 ? w >> 1 : w)};
  }
  return {n|(n & 15)|(n > 11 ? r[0] : n)};""",
    ),
    (
        "product",
        True,
        f"""
  L c0 = 0, c1 = 0, c2 = 0;
  for (I k = 0; k < n; k++) {{
    for (I i = {{0|k > 16}}; i <= k; i++) {{{COLUMN}
    }}
    {NEXT_COLUMN}
  }}
  for (I k = n; k < 2 * n - 1; k++) {{
    for (I i = k + 1 - n; i < {{n|(n < 14 ? n : 14)}}; i++) {{{COLUMN}
    }}
    {NEXT_COLUMN}
  }}
  if ({{n|n && n != 17}}) r[2 * n - 1] = c0;
  return 0;""",
    ),
    (
        "product",
        False,
        """
  SUM sum = 0;
  for (I k = 0; k < 2 * n; k++) {
    for (I j = k < n ? 0 : k - n + 1; j <= k && j < n; j++)
      {sum|sum = j == 12 ? sum / 2 : sum, sum} += (D)a[j] * b[k - j];
    r[{k|(k == 24 ? 23 : k)}] = sum & MASK, sum >>= {W|W - (k == 20)};
  }
  return 0;""",
    ),
    (
        "low half",
        True,
        """
  memset(r, 0, {n|(n & 15)} * sizeof *r);
  for (const L *x = a, *end = a + n; x != end; x++, r++) {
    D w = 0;
    L *to = r;
    for (const L *y = b; y != b + {(end - x)|(end - x - (end - x == 11))}; w >>= W) w += (D)*x * *y++ + *to, *to++ = w;
  }
  return 0;""",
    ),
    (
        "product",
        True,
        """
  for (I i = 0; i < 2 * n; i++) r[i] = {0|i == 25};
  for (I i = n; i--;) {
    D w = 0;
    for (I j = n; j--; w >>= W) r[i + j + 1] = w += (D)a[i] * b[{j|(j == 13 ? 0 : j)}] + r[i + j + 1];
    r[i] = {w|w + (i == 10)};
  }
  return 0;""",
    ),
    (
        "square",
        False,
        """
  SUM sum = 0;
  for (I k = 0; k < 2 * n; k++) {
    SUM cross = 0;
    for (I j = k < n ? 0 : k - n + 1; j < k - j; j++) cross += (D)a[j] * a[k - j];
    sum += {2|(k == 19 ? 1 : 2)} * cross;
    if ({k % 2 == 0|k % 2 == 0 && k != 22|k % 2 == (k > 25)}) sum += (D)a[k / 2] * a[k / 2];
    r[k] = sum & MASK, sum >>= W;
  }
  return 0;""",
    ),
    (
        "square",
        False,
        """
  for (I i = 0; i < 2 * n; i++) r[i] = 0;
  for (I i = 0; i < n; i++) {
    D w = 0;
    for (I j = i + {1|(i != 10)}; j < n; j++) w += (D)a[i] * a[j] + r[i + j], r[i + j] = w & MASK, w >>= W;
    r[i + n] = w;
  }
  SUM w = 0;
  for (I i = 0; i < {n|(n > 16 ? 16 : n)}; i++) {
    w += (SUM)r[2 * i] * 2 + (D)a[i] * a[i], r[2 * i] = w & MASK, w >>= W;
    w += (SUM)r[2 * i + 1] * {2|(2 + (i == 11))}, r[2 * i + 1] = w & MASK, w >>= W;
  }
  return 0;""",
    ),
    (
        "product",
        True,
        """
  L t[2 * LONGEST];
  for (I i = 0; i < n; i++) t[i] = {m[i]|m[i & 15]};
  for (I i = 0; i < n; i++) {
    D w = 0;
    for (I j = 0; j < n; j++) w += (D)a[i] * b[j] + t[i + j], t[i + j] = w, w >>= W;
    t[i + n] = w;
  }
  memcpy(r, t, {2 * n|(2 * n - (n > 12))} * sizeof *r);
  return 0;""",
    ),
    (
        "product of two run-time lengths",
        True,
        """
  SUM low = 0, high = 0;
  for (I k = 0; k < n + other; k++) {
    I i = k < other ? 0 : k - other + 1;
    for (; i < {n|(n - other == 3 ? other : n)|(other > n + 7 ? n - 1 : n)} && i <= k; i++) {
      D p = (D)a[i] * b[k - i];
      low += (L)p, high += p >> W;
    }
    r[k] = low, low = (low >> W) + (L)high, high = {high >> W|(other == n + 2 ? 0 : high >> W)};
  }
  return 0;""",
    ),
    (
        "product of two run-time lengths",
        True,
        """
  L t[2 * LONGEST];
  for (I i = 0; i < n; i++) t[i] = 0;
  for (I i = 0; i < other; i++) t[i + n] = ROW(t + i, a, {n|n - (i == 12)}, b[i]);
  for (I i = 0; i < {n + other|(n > other + 1 ? 2 * other : n + other)}; i++) r[i] = t[i];
  return 0;""",
    ),
    (
        "Montgomery reduction",
        False,
        """
  L top = 0;
  for (I i = 0; i < n; i++) {
    L q = (D){r[i]|r[i - (i == 11)]} * {v|(L)(v + 2 * (i == 12))} & MASK;
    D w = 0;
    for (I j = 0; j < n; j++) w += (D)q * m[{j|(j == 14 ? 0 : j)}] + r[i + j], r[i + j] = w & MASK, w >>= W;
    w += (D)r[i + n] + {top|(i == 10 ? 0 : top)};
    r[i + n] = w & MASK, top = w >> W;
  }
  return {top|(top && n < 15)};""",
    ),
    (
        "Montgomery product",
        False,
        """
  for (I i = 0; i < n + {1|(n != 12)}; i++) r[i] = 0;
  for (I i = 0; i < n; i++) {
    D w = 0;
    for (I j = 0; j < n; j++) w += (D)a[j] * b[i] + r[j], r[j] = w & MASK, w >>= W;
    D top = w + r[n];
    L q = (D)r[{0|i == 13}] * v & MASK;
    w = ((D)q * m[0] + {r[0]|(i > 10 ? 0 : r[0])}) >> W;
    for (I j = 1; j < n; j++) w += (D)q * m[j] + r[j], r[j - 1] = w & MASK, w >>= W;
    top += w, r[n - 1] = top & MASK, r[n] = {top >> W|(i == 11 ? 0 : top >> W)};
  }
  return 0;""",
    ),
    (
        "Montgomery product",
        False,
        """
  L q[LONGEST];
  SUM sum = 0;
  for (I k = 0; k < n; k++) {
    for (I j = 0; j < k; j++) sum += (D)q[{j|j & 15}] * m[k - j];
    for (I j = 0; j <= k; j++) sum += (D)a[j] * b[k - j];
    q[k] = (D)(L)sum * v & {MASK|MASK >> (k == 12)};
    sum = (sum + (D)q[k] * m[{0|k == 10}]) >> W;
  }
  for (I k = n; k < 2 * n; k++) {
    for (I j = k - n + 1; j < n; j++) sum += (SUM)((D)q[j] * m[k - j]) + (D)a[j] * b[k - j];
    r[k - n] = sum & MASK, sum >>= W;
  }
  return {sum|sum + (n == 18)};""",
    ),
    (
        "Montgomery product",
        False,
        """
  L top = 0;
  for (I i = 0; i < n; i++) r[i] = 0;
  for (I i = 0; i < n; i++) {
    L q = (D)(L)(r[0] + (D)a[i] * b[{0|i == 14}]) * v & MASK;
    SUM w = 0;
    for (I j = 0; j < n; j++) {
      w += (SUM)r[j] + (D)a[i] * b[j] + (D)q * m[j];
      if ({j|j && j != 11}) r[j - 1] = w & MASK;
      w >>= W;
    }
    w += top, r[n - 1] = w & MASK, top = {w >> W|w >> W & (i != 12)};
  }
  return top;""",
    ),
]
HELPER = """
NOINLINE static L ROW(L *r, const L *a, I n, L k) {
  D w = 0;
  for (; n--; w >>= W, r++) *r = w += (D)*a++ * k + *r;
  return w;
}"""
# The bits of a limb, those in use, and the bits of a sum of many products.
RADICES = [(16, 16, 64), (8, 8, 32), (16, 15, 64), (32, 26, 64), (16, 12, 32)]
COUNTERS = ["int", "u8", "size_t", "int8_t"]
LONGEST = 26

MAIN = f"""
static u32 memory[5 * {LONGEST} + 4];
typedef u32 loop(void *, const void *, const void *, const void *, u32, u8, u8);

static void run(loop *f, u8 size, u32 mask, const char *name) {{
  for (u8 i = 0; i < 2 * {LONGEST}; i++) {{
    u32 *r = memory + 1, *a = r + 2 * {LONGEST} + 1, *b = a + {LONGEST}, *m = b + {LONGEST};
    draw(memory, sizeof memory);
    if (i % 2)
      memset(memory, 0xff, sizeof memory - (i % 4 > 1) * 4 * ({LONGEST} + 2));
    for (unsigned byte = 0; byte < sizeof memory; byte++)
      ((u8 *)memory)[byte] &= mask >> 8 * (byte & size - 1);
    m[0] |= 1;
    const u8 n = i / 2 + 1;
    u32 inverse = m[0];
    for (u8 round = 0; round < 4; round++)
      inverse *= 2 - m[0] * inverse;
    note64(f(r, i == 24 ? r + 5 : a, b, m, -inverse, n, i % 3 ? (n + i % 5 * i % 23) % {LONGEST} + 1 : n));
    note(memory, sizeof memory);
  }}
  report(name);
}}
"""


def print_loop(index: int, rng: random.Random) -> str:
    is_right = index < 2 * len(FORMS)
    meaning, needs_whole, form = FORMS[index % len(FORMS)]
    bits, used, wide = rng.choice(RADICES[:2] if needs_whole else RADICES)
    mask = f"(u{bits}){2**used - 1}u"
    words = {"L": f"l{index}", "D": f"u{2 * bits}", "SUM": f"u{wide}", "W": used, "MASK": mask}
    words |= {"I": rng.choice(COUNTERS), "LONGEST": LONGEST, "ROW": f"row{index}"}
    print_heading(index, f"u{bits}", None)
    if "ROW" in form:
        print(spell(HELPER, words))
    if is_right:
        print(f"// CHECK-DAG: f{index}.c:{{{{.*}}}} limb loop, {meaning}{{{{.*}}}} length is from")
    print(f"NOINLINE u32 f{index}(void *to, const void *x, const void *y, const void *z, u32 word, u8 s, u8 u) {{")
    print(spell("  L *r = to, v = word;\n  const L *a = x, *b = y, *m = z;\n  const I n = s, other = u;", words))
    print(spell(mutate(form, None if is_right else rng), words) + "\n}")
    return f'run(f{index}, {bits // 8}, {mask}, "f{index}");'


print_program(print_loop, MAIN)
