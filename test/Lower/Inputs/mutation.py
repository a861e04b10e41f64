"""Forms of C code in which {right|wrong|wrong...} is a choice, and \\| a plain bar."""

import random
import re
import sys
from collections.abc import Callable

CHOICE = re.compile(r"\{([^{}\n]+)\}")


def mutate(form: str, rng: random.Random | None) -> str:
    """The form with one wrong choice; with no rng, the right one."""
    starts = [choice.start() for choice in CHOICE.finditer(form)]
    wrong = rng.choice(starts) if rng else None

    def choose(choice: re.Match[str]) -> str:
        options: list[str] = re.split(r"(?<!\\)\|", choice[1])
        right, *others = options
        return rng.choice(others) if rng and choice.start() == wrong else right

    return CHOICE.sub(choose, form).replace("\\|", "|")


def spell(text: str, words: dict[str, object]) -> str:
    """The text with each of the words replaced."""
    return re.sub(r"\w+", lambda word: str(words.get(word[0], word[0])), text)


def print_heading(index: int, limb: str, remark: str | None) -> None:
    """Names the limb type and the file of one function, and expects the remark if there is one."""
    print(f"typedef {limb} __attribute__((may_alias)) l{index};")
    print(f'#line 1 "f{index}.c"')
    if remark:
        print(f"// CHECK: f{index}.c:{{{{.*}}}} remark: limb loop, {remark}")


def print_program(print_loop: Callable[[int, random.Random], str], helpers: str) -> None:
    """Prints the program for the arguments SEED and COUNT. print_loop prints one function, and returns its call."""
    seed, count = map(int, sys.argv[1:])
    rng = random.Random(seed)
    print('#include "harness.h"\n#include <string.h>')
    calls = [f"  {print_loop(index, rng)}" for index in range(count)]
    print(helpers + "int main(void) {", *calls, "  return 0;\n}", sep="\n")
