#!/usr/bin/env python3
"""Prints a hash of what a build makes of each input in a corpus, to show that a change alters no output.

The corpus is `karat gen` on each operation and algorithm, a short search, and the assembly and remarks of
the tests and examples at each level.
"""

import argparse
import hashlib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def choices(usage: str, option: str) -> list[str]:
    """The values that the help text lists under an option."""
    found = re.search(rf"--{option}=.*\n((?: +=.*\n)+)", usage)
    return re.findall(r"^ +=(\S+)", found[1], re.MULTILINE) if found else []


def kernel_commands(karat: str) -> Iterator[list[str]]:
    usage = subprocess.run([karat, "gen", "--help"], capture_output=True, text=True, check=True).stdout
    for operation in choices(usage, "op"):
        for width in ("--bits=24", "--bits=136", "--bits=256", "--bits=520", "--any-length"):
            for goal in choices(usage, "goal"):
                yield [karat, "gen", f"--op={operation}", width, f"--goal={goal}"]
        yield [karat, "gen", f"--op={operation}", "--bits=192", "--flash-budget=1500", "--timing=balanced"]
    for algorithm in choices(usage, "algorithm"):
        for operation in ("mul", "sqr", "mullo", "montmul"):
            yield [karat, "gen", f"--op={operation}", "--bits=160", f"--algorithm={algorithm}", "--mcu=atmega2560"]
    for operation in ("mul", "sqr"):
        yield [karat, "search", f"--op={operation}", "--bits=128", "--iterations=2000"]


def compiler_commands(compiler: str, sources: Path) -> Iterator[list[str]]:
    common = [compiler, "-mmcu=atmega1284p", "--karat-report", "-fforce-enable-int128", "-w", "-S", "-o", "-"]
    for path in sorted(path for folder in ("test", "examples") for path in (sources / folder).rglob("*")):
        # These two hold products that Karat leaves alone, and that LLVM takes hours over.
        if path.suffix in (".c", ".cc", ".ll") and path.name not in ("wide.ll", "too-wide.ll"):
            for level in ("-O0", "-O1", "-O2", "-Os", "-Oz"):
                yield [*common, "-Itest/Inputs", level, str(path.relative_to(sources))]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--sources", type=Path, default=ROOT, help="the checkout with the tests and examples")
    parser.add_argument("--keep", type=Path, help="a folder for the outputs, each named by its hash")
    options = parser.parse_args()
    tools = options.build.resolve() / "bin"

    def describe(command: list[str]) -> str:
        if command[1] == "search":
            with tempfile.TemporaryDirectory() as scratch:
                catalog = Path(scratch) / "plans"
                done = subprocess.run([*command, f"-o={catalog}"], capture_output=True, check=False)
                output = catalog.read_bytes()
        else:
            done = subprocess.run(command, cwd=options.sources, capture_output=True, check=False)
            output = done.stdout + done.stderr
        output = output.replace(bytes(tools.parent), b"BUILD")
        digest = hashlib.sha256(output).hexdigest()[:16]
        if options.keep:
            options.keep.mkdir(parents=True, exist_ok=True)
            (options.keep / digest).write_bytes(output)
        return f"{digest} {done.returncode} {' '.join(command[1:])}"

    commands = [*kernel_commands(str(tools / "karat")), *compiler_commands(str(tools / "karat-cc"), options.sources)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for line in pool.map(describe, commands):
            print(line)
    return 0


if __name__ == "__main__":
    sys.exit(main())
