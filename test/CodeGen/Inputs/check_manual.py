"""Holds the examples in a section of docs/compiler-faults.md to what that page says of them."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

page, section, stock, scratch = sys.argv[1:]
text = re.search(rf"^## {section}\n(.*?)^## ", Path(page).read_text(), re.S | re.M)[1]
examples = re.findall(r"^```c\n(// (.*?)\n.*?)^```", text, re.S | re.M)
source, elf = Path(scratch + ".c"), scratch + ".elf"


def outcome(*command):
    flags = ["-w", "-fno-crash-diagnostics", source, "-o", elf]
    built = subprocess.run([*command, *flags], capture_output=True, text=True, check=False)
    if built.returncode:
        return "crashes" if re.search("PLEASE submit|error in backend|LLVM ERROR", built.stderr) else "is refused"
    ran = subprocess.run(["karat", "run", "--max-cycles=100000", elf], capture_output=True, check=False)
    return "is wrong" if ran.returncode else "is right"


faults = 0
for example, options in examples:
    source.write_text(example)
    flags = ["-mmcu=atmega328p", *options.split()]
    found = {"stock clang": outcome(*shlex.split(stock), *flags) != "is right"}
    wanted = "is refused" if section == "Refused" else "is right"
    for level in ([], ["-O0"], ["-Os", "-g", "--no-karat"], ["-Os", "-flto"]):
        found[f"karat-cc {level}"] = outcome("karat-cc", *flags, *level) == wanted
    for name in (name for name, holds in found.items() if not holds):
        print(f"Not as described with {name}:\n{example}")
        faults += 1
print(f"{len(examples)} examples, {faults} faults")
sys.exit(bool(faults or not examples))
