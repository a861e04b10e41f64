"""Writes seeded random programs in C and C++ that print the same on AVR and on the host."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass

WIDTHS = (8, 16, 16, 32, 32, 32, 64, 64)
CONSTANTS = (3, 5, 7, 10, 19, 60, 100, 255, 257, 1000, 65535, 121666, 0x01000193, 0x9E3779B185EBCA87)
LETTERS = {"8": "b", "16": "w", "32": "l", "64": "q"}
EDGE_PARTS = (0, 0, 0xFFFFFFFF, 0xFFFFFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFF, 0x10000, 0xFFFF0000, 1, 0x7F)


@dataclass(frozen=True)
class Shape:
    """A struct: the names of its scalars, and their types."""

    name: str
    fields: dict[str, str]


@dataclass(frozen=True)
class Callee:
    name: str
    result: str | Shape
    parameters: list[str | Shape]


def spelled(kind: str | Shape) -> str:
    return kind if isinstance(kind, str) else kind.name


class Generator:
    """Writes code with no undefined behaviour, whose meaning does not depend on the width of int.

    Each line that starts with two spaces is a statement that can be left out.
    """

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.cxx = self.random.random() < 0.25
        self.variables: list[str] = []
        self.callees: list[Callee] = []
        self.shapes: list[Shape] = []
        self.frame = 0

    def kind(self) -> str:
        return f"{self.random.choice('us')}{self.random.choice(WIDTHS)}"

    def value(self) -> str:
        if self.frame and self.random.random() < 0.2:
            return f"frame[{self.random.randrange(self.frame)}]"
        return self.random.choice(self.variables)

    def constant(self, bits: int) -> int:
        choice = self.random.choice((*CONSTANTS, self.random.getrandbits(self.random.randint(2, bits))))
        return (choice if self.random.random() < 0.8 else -choice) % (1 << bits)

    def edge(self, bits: int) -> str:
        """A constant of type u<bits> whose parts are at the ends of their ranges."""
        number = sum(self.random.choice(EDGE_PARTS) << at for at in range(0, bits, 32)) % (1 << bits)
        if bits > 64:
            return f"((u128){number >> 64}ull << 64 | {number % (1 << 64)}ull)"
        return f"(u{bits}){number}ull"

    def factor(self, bits: int) -> str:
        """An operand of type u<bits>, about which the compiler may know something."""
        own = self.random.choice([width for width in WIDTHS if width <= bits])
        x, y, shift = self.value(), self.value(), self.random.randrange(1, own)
        forms = (
            f"(u{own}){x}",
            f"(u{own}){x}",
            f"(s{own}){x}",
            f"(s{own}){x}",
            f"((u{own}){x} >> {shift})",
            f"((s{own}){x} >> {shift})",
            f"({x} & {(1 << shift) - 1}ull)",
            f"((u64)(u{own}){x} + (u{own}){y})",
            f"((u64)(u{own}){x} - (u{own}){y})",
            f"{self.constant(min(bits, 64))}ull",
        )
        return f"(u{bits}){self.random.choice(forms)}"

    def sum_of_products(self) -> str:
        bits = self.random.choice((16, 32, 32, 64, 64, 64, 128))
        text = ""
        for _ in range(1 if bits == 128 else self.random.choice((1, 1, 1, 2, 3, 5))):
            a = self.factor(bits)
            b = a if self.random.random() < 0.1 else self.factor(bits)
            text += f" {self.random.choice('+++-')} (u{bits})(1u * {a} * {b})"
        for _ in range(self.random.choice((0, 0, 1, 2))):
            text += f" {self.random.choice('++-')} {self.factor(bits)}"
        shift = self.random.choice((0, 0, bits // 2, bits // 2 - 1, 8, self.random.randrange(bits)))
        return f"({self.random.choice('us')}{bits})(0u{text}) >> {shift}"

    def division(self) -> str:
        bits, sign = self.random.choice((*WIDTHS, *WIDTHS, 128)), self.random.choice("us")
        divisor = f"{self.constant(min(bits, 64)) & ~4 or 3}ull"
        if self.random.random() < 0.25:
            divisor = f"(({self.factor(bits)} | 1) & ~(u{bits})2)"  # Neither 0 nor -1.
        return f"({sign}{bits}){self.factor(bits)} {self.random.choice('/%')} ({sign}{bits}){divisor}"

    def comparison(self) -> str:
        """A number near an edge constant is compared with that constant, and the answer is used."""
        bits = self.random.choice((16, 32, 64, 64, 64, 128))
        kind, edge = f"{self.random.choice('us')}{bits}", self.edge(bits)
        near = f"(u{bits})(s8){self.value()} << {self.random.randrange(0, bits, 16)}"
        x = f"({kind})({edge} + ({near}) + (u{bits})((s8){self.value()} >> 6))"
        y = f"({kind}){edge}" if self.random.random() < 0.8 else f"({kind})({edge} | {self.factor(bits)})"
        test = f"x {self.random.choice(('<', '<=', '>', '>='))} y"
        uses = (
            f"{self.value()} ^= {test};",
            f"{self.value()} ^= {test} ? {self.factor(16)} : {self.factor(16)};",
            f"x = {test} ? x : y; {self.value()} ^= x ^ x >> {bits // 2};",
            f"{self.value()} ^= (x > y) - (x < y);",
            f"if ({test}) note64({self.value()});",
            f"{self.value()} ^= __builtin_{self.random.choice(('add', 'sub'))}_overflow(x, y, &x);",
        )
        return f"{{ volatile {kind} in = {x}; {kind} x = in, y = {y}; {self.random.choice(uses)} }}"

    def bit_operation(self) -> str:
        bits = self.random.choice(WIDTHS)
        x, count = self.factor(bits), f"((u8){self.value()} % {bits})"
        return self.random.choice(
            (
                f"(u{bits})(1u * {x} << {count})",
                f"({self.random.choice('us')}{bits}){x} >> {count}",
                f"__builtin_rotate{self.random.choice(('left', 'right'))}{bits}({x}, {count})",
                f"__builtin_{self.random.choice(('popcount', 'clz', 'ctz'))}g((u{bits})({x} | 8))",
                f"__builtin_bitreverse{bits}({x})",
                f"(u{bits})(0u - {x})",
            )
        )

    def rotation(self) -> str:
        bits = self.random.choice((32, 64))
        x, distance = f"(u{bits}){self.value()}", self.random.randrange(1, bits)
        return f"({x} << {distance} | {x} >> {bits - distance}) * {self.factor(bits)}"

    def element(self) -> str:
        """An element of the frame, seen as rows whose size is no power of two."""
        if not self.frame:
            return self.value()
        columns = self.random.choice([count for count in (3, 5, 7, 10) if count <= self.frame])
        row = f"(u16){self.value()} % {self.frame // columns}u"
        return f"((cell(*)[{columns}])frame)[{row}][{self.random.randrange(columns)}]"

    def expression(self) -> str:
        forms: tuple[Callable[[], str], ...] = (
            self.value,
            self.sum_of_products,
            self.division,
            self.bit_operation,
            self.rotation,
            self.element,
        )
        return f"({self.random.choices(forms, (6, 10, 4, 3, 1, 2))[0]()})"

    def argument(self, kind: str | Shape) -> str:
        if isinstance(kind, str):
            return f"({kind}){self.expression() if self.random.random() < 0.4 else self.value()}"
        return f"make_{kind.name}({self.value()})"

    def any_kind(self) -> str | Shape:
        return self.random.choice(self.shapes) if self.random.random() < 0.25 else self.kind()

    def call(self) -> str:
        if not self.callees:
            return self.assignment()
        callee = self.random.choice(self.callees)
        name = callee.name
        if self.random.random() < 0.2:
            name = f"({{ __typeof__({name}) *volatile p = {name}; p; }})"
        text = f"{name}({', '.join(self.argument(kind) for kind in callee.parameters)})"
        return f"{self.value()} ^= {text if isinstance(callee.result, str) else f'sum_{callee.result.name}({text})'};"

    def variadic_call(self) -> str:
        kinds = [self.any_kind() for _ in range(self.random.choice((1, 2, 3, 5, 14)))]
        letters = "".join(kind.name[-1] if isinstance(kind, Shape) else LETTERS[kind[1:]] for kind in kinds)
        return f'{self.value()} ^= gather("{letters}", {", ".join(self.argument(kind) for kind in kinds)});'

    def printing(self) -> str:
        forms = (("%u", "(unsigned)(u16)"), ("%d", "(int)(s16)"), ("%lu", "(unsigned long)(u32)"))
        chosen = self.random.choices(forms, k=self.random.randint(1, 3))
        arguments = ", ".join(cast + self.expression() for _, cast in chosen)
        return f'note(text, sprintf(text, "{" ".join(letter for letter, _ in chosen)}", {arguments}));'

    def variable_array(self) -> str:
        kind, count = self.kind(), f"1 + ((u8){self.value()} & 7)"
        array = self.random.choice((f"{kind} a[n];", f"{kind} *a = ({kind} *)__builtin_alloca(n * sizeof *a);"))
        fill = f"for (u8 k = 0; k < n; k++) a[k] = (u64){self.expression()} + k;"
        inner = self.random.choice((self.call, self.variadic_call, self.printing, self.assignment))()
        return f"{{ u8 n = {count}; {array} {fill} {inner} note(a, n * sizeof *a); }}"

    def flash_read(self) -> str:
        index, shape = f"((u8){self.value()} & 3)", self.random.choice(self.shapes).name
        return self.random.choice(
            (
                f"{self.value()} ^= in_flash[{index}];",
                f"{self.value()} ^= *flash_pointers[{index}];",
                f"{self.value()} ^= pgm_read_dword(&in_progmem[{index}]);",
                f"{{ {shape} copy; COPY(copy, flash_{shape}[{index}]); {self.value()} ^= sum_{shape}(copy); }}",
            )
        )

    def switch(self) -> str:
        bits = self.random.choice(WIDTHS)
        labels = self.random.sample(range(12), self.random.randint(2, 6))
        cases = " ".join(
            f"case {label}: {self.assignment()} {self.random.choice(('break;', 'break;', ''))}" for label in labels
        )
        return f"switch ((u{bits}){self.value()} & {(1 << bits - 1) + 15}ull) {{ {cases} }}"

    def virtual_call(self) -> str:
        if not self.cxx:
            return self.call()
        shape = self.argument(self.shapes[0])
        method = self.random.choice(("->apply", f"->*methods[{self.value()} & 1]"))
        return f"{self.value()} ^= (objects[{self.value()} & 1]{method})({self.expression()}, {shape});"

    def convolution(self) -> str:
        """Sums that share many factors, as in a field multiplication."""
        count, bits = self.random.randint(6, 9), self.random.choice((32, 64, 64))
        kinds = [f"{self.random.choice('us')}{self.random.choice((16, 32, 32, 32, 32, 64))}" for _ in "ab"]
        text = " ".join(
            f"{kind} {name}{i} = draw64() + {self.value()};"
            for kind, name in zip(kinds, "ab", strict=True)
            for i in range(count)
        )
        for column in range(3):
            terms = (
                f"{self.random.choice('+++++-')} (u{bits})a{i} * "
                f"(u{bits}){self.random.choice('bbbbbba')}{(i + column) % count}"
                for i in range(count)
            )
            text += f" {self.value()} ^= (0u {' '.join(terms)}) >> {self.random.choice((0, 0, 26))};"
        return f"{{ {text} }}"

    def checked_product(self) -> str:
        bits = self.random.choice(WIDTHS)
        kind = f"{self.random.choice('us')}{bits}"
        check = f"__builtin_mul_overflow(({kind}){self.factor(bits)}, ({kind}){self.factor(bits)}, &t)"
        return f"{{ {kind} t; u8 over = {check}; {self.value()} ^= t; {self.value()} ^= over; }}"

    def assignment(self) -> str:
        return f"{self.value()} {self.random.choice(('=', '^='))} {self.expression()};"

    def redraw(self) -> str:
        return f"if ({self.value()} & {1 << self.random.randrange(8)}) {self.value()} = draw64();"

    def statement(self) -> str:
        weights: dict[Callable[[], str], int] = {
            self.assignment: 36,
            self.comparison: 10,
            self.call: 10,
            self.variadic_call: 6,
            self.printing: 4,
            self.variable_array: 4,
            self.flash_read: 5,
            self.switch: 2,
            self.virtual_call: 4,
            self.checked_product: 4,
            self.redraw: 5,
            self.convolution: 1,
        }
        return self.random.choices(list(weights), list(weights.values()))[0]()

    def shape(self, name: str) -> list[str]:
        """A struct, with functions that make one from a number and a number from one."""
        members = []
        fields: dict[str, str] = {}
        for index in range(self.random.choice((1, 2, 2, 3, 3, 4, 7))):
            kind, roll = self.random.choice(("u8", "u8", "s8", "u16", "s16", "u32", "u64")), self.random.random()
            if roll < 0.15:
                count = self.random.choice((1, 2, 3, 9)) if kind[1:] == "8" else 2
                members.append(f"{kind} m{index}[{count}];")
                fields |= {f"m{index}[{at}]": kind for at in range(count)}
            else:
                width = f" : {self.random.randint(2, int(kind[1:]))}" if roll < 0.3 else ""
                members.append(f"{kind} m{index}{width};")
                fields[f"m{index}"] = kind
        self.shapes.append(Shape(name, fields))
        fill = " ".join(f"s.{field} = x >> {at % 5 * 8} ^ {at};" for at, field in enumerate(fields))
        total = " ".join(f"x = (x << 3 | x >> 61) + s.{field};" for field in fields)
        rows = ", ".join("{" + ", ".join(str(self.random.randrange(2)) for _ in fields) + "}" for _ in range(4))
        inlining = ("static", "static NOINLINE", "NOINLINE")
        return [
            f"typedef struct {{ {' '.join(members)} }} {name};",
            f"{self.random.choice(inlining)} {name} make_{name}(u64 x) {{ {name} s; {fill} return s; }}",
            f"{self.random.choice(inlining)} u64 sum_{name}({name} s) {{ u64 x = 0; {total} return x; }}",
            f"const FLASH {name} flash_{name}[4] = {{{rows}}};",
        ]

    def shared_parts(self) -> list[str]:
        lines = ['#include "random.h"', *self.shape("S0"), *self.shape("S1")]
        cases = " ".join(f"STRUCT_CASE('{shape.name[-1]}', {shape.name})" for shape in self.shapes)
        numbers = ", ".join(f"{self.constant(32)}ul" for _ in range(4))
        lines += [f"DEFINE_GATHER({cases})", f"DEFINE_TABLES({self.kind()}, {numbers})"]
        if self.cxx:
            self.variables = ["x", "state"]
            bodies = ", ".join(self.expression() for _ in range(2))
            lines.append(f"DEFINE_OBJECTS({self.kind()}, {bodies})")
        return lines

    def function(self, name: str) -> list[str]:
        callee = Callee(name, self.any_kind(), [self.any_kind() for _ in range(self.random.choice((2, 2, 3, 5, 8)))])
        self.variables, self.frame = [], 0
        for index, kind in enumerate(callee.parameters):
            self.variables += [f"p{index}"] if isinstance(kind, str) else [f"p{index}.{field}" for field in kind.fields]
        parameters = ", ".join(f"{spelled(kind)} p{index}" for index, kind in enumerate(callee.parameters))
        lines = [f"{self.random.choice(('', 'static '))}NOINLINE {spelled(callee.result)} {name}({parameters}) {{"]
        if self.random.random() < 0.25:
            # So short a function has no frame.
            lines += [f"  {self.statement()}" for _ in range(self.random.randrange(2))]
        else:
            lines += self.body()
        result = self.expression()
        if isinstance(callee.result, Shape):
            result = f"make_{callee.result.name}({result})"
        self.callees.append(callee)
        return [*lines, f" return {result};", "}"]

    def body(self) -> list[str]:
        own = [f"v{i}" for i in range(self.random.choice((0, 1, 4, 10, 18)))]
        self.variables += own
        self.frame = self.random.choice((0, 0, 0, 5, 20, 70))
        lines = [f" {self.kind()} {variable} = draw64();" for variable in own]
        if self.frame:
            lines.append(f" typedef {self.kind()} cell; cell frame[{self.frame}]; draw(frame, sizeof frame);")
        for _ in range(self.random.randint(1, 2)):
            looped = self.random.random() < 0.4
            lines.append(" for (u8 i = draw64() & 1; i < 2; i++) {" if looped else " {")
            lines += [f"  {self.statement()}" for _ in range(self.random.randint(1, 5))]
            lines.append(" }")
        lines += [f"  note64({variable});" for variable in self.variables]
        return lines + ["  note(frame, sizeof frame);"] * bool(self.frame)

    def handler(self) -> list[str]:
        """A timer's handler computes the same value again and again, beside the main program."""
        self.variables, self.frame = ["x", "y"], 0
        return [f"DEFINE_HANDLER({self.kind()}, {self.kind()}, {self.expression()})"]

    def program(self) -> list[str]:
        lines = self.shared_parts()
        for index in range(self.random.randint(1, 3)):
            lines += self.function(f"f{index}")
        lines += [*self.handler(), "int main(void) {"]
        if self.random.random() < 0.5:
            lines.append("  start_interrupts();")
        lines += [" for (u8 i = 0; i < 6; i++) {", " u64 a = draw64(), b = draw64(), c = draw64();"]
        self.variables = ["a", "b", "c"]
        for callee in self.callees:
            arguments = (self.value() if isinstance(kind, str) else self.argument(kind) for kind in callee.parameters)
            text = f"{callee.name}({', '.join(arguments)})"
            lines.append(
                f"  note64({text if isinstance(callee.result, str) else f'sum_{callee.result.name}({text})'});"
            )
        return [*lines, " }", " stop_interrupts();", ' report("checksum");', " return 0;", "}"]
