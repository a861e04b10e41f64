"""Compares the example, as a shared library, with affine arithmetic."""

import ctypes
import random
import sys

P = 2**256 - 2**224 + 2**192 + 2**96 - 1
ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
BASE = (
    0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296,
    0x4FE342E2FE1A7F9B8EE7EB4A7C0F9E162BCE33576B315ECECBB6406837BF51F5,
)


def add(a, b):
    slope = (3 * a[0] ** 2 - 3) * pow(2 * a[1], -1, P) if a == b else (b[1] - a[1]) * pow(b[0] - a[0], -1, P)
    x = (slope**2 - a[0] - b[0]) % P
    return x, (slope * (a[0] - x) - a[1]) % P


def scale(k, point):
    total = point
    for bit in f"{k:b}"[1:]:
        total = add(total, total)
        if bit == "1":
            total = add(total, point)
    return total


def agree(k, point):
    out = ctypes.create_string_buffer(32)
    valid = library.p256_agree(out, *(number.to_bytes(32, "big") for number in (k, *point)))
    return int.from_bytes(out.raw, "big") if valid else None


library = ctypes.CDLL(sys.argv[1])
library.p256_agree.restype = ctypes.c_bool
dice = random.Random(1)
for k in [*range(1, 34), *range(ORDER - 33, ORDER), *(dice.randrange(1, ORDER) for _ in range(10))]:
    assert agree(k, BASE) == scale(k, BASE)[0], hex(k)
for k, point in [(0, BASE), (ORDER, BASE), (1, (BASE[0], BASE[1] + 1)), (1, (P, 0))]:
    assert agree(k, point) is None
