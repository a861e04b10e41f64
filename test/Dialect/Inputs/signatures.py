"""Writes a C program with random structs, unions and signatures, in two halves that call each other.

-DCALLEES selects the functions and -DCALLER the rest, so that each half can have another compiler.
"""

import random
import sys

choices = random.Random(int(sys.argv[1]))
SCALARS = ("u8", "s8", "u16", "u32", "u64", "float")
# The type's name, and the path to each of its scalars.
types = {name: [""] for name in SCALARS}
print('#include "harness.h"\n#include <stdarg.h>')

for number in range(14):
    members, paths = [], []
    for index in range(choices.choice((1, 1, 2, 2, 3, 4))):
        kind, roll = choices.choice([*SCALARS[:3] * 3, *list(types)[:10]]), choices.random()
        if roll < 0.3:
            kind = choices.choice(("u8", "u16", "u32", "u64"))
            members.append(f"{kind} m{index} : {choices.randint(1, int(kind[1:]))};")
            paths.append(f".m{index}")
        elif roll < 0.45:
            count = choices.choice((1, 2, 3))
            members.append(f"{kind} m{index}[{count}];")
            paths += [f".m{index}[{at}]{path}" for at in range(count) for path in types[kind]]
        else:
            members.append(f"{kind} m{index};")
            paths += [f".m{index}{path}" for path in types[kind]]
    is_union = choices.random() < 0.15
    print(f"typedef {'union' if is_union else 'struct'} {{ {' '.join(members)} }} T{number};")
    types[f"T{number}"] = [path for path in paths if path.startswith(".m0") or not is_union]


def fill(name, kind):
    return f"{kind} {name}; " + " ".join(f"{name}{path} = draw64() >> 41;" for path in types[kind])


def note(name, kind):
    return " ".join(f"note64((u32){name}{path});" for path in types[kind])


calls = []
for number in range(16):
    result = choices.choice(list(types))
    fixed = choices.choices(list(types), k=choices.randint(1, 5))
    extra = choices.choices(list(types)[len(SCALARS) :], k=choices.choice((0, 0, 0, 2)))
    fixed += ["u32"] * bool(extra)
    head = f"{result} f{number}({', '.join(f'{kind} p{at}' for at, kind in enumerate(fixed))}{', ...' * bool(extra)})"
    body = " ".join(note(f"p{at}", kind) for at, kind in enumerate(fixed))
    if extra:
        body += f" va_list list; va_start(list, p{len(fixed) - 1});"
        body += "".join(f" {{ {kind} x = va_arg(list, {kind}); {note('x', kind)} }}" for kind in extra)
        body += " va_end(list);"
    print(f"{head};\n#ifdef CALLEES\n{head} {{ {body} {fill('r', result)} return r; }}\n#endif")
    arguments = " ".join(fill(f"a{at}", kind) for at, kind in enumerate(fixed + extra))
    names = ", ".join(f"a{at}" for at in range(len(fixed + extra)))
    calls.append(f'{{ {arguments} {result} r = f{number}({names}); {note("r", result)} report("f{number}"); }}')
print("#ifdef CALLER\nint main(void) {", *calls, "return 0; }\n#endif", sep="\n")
