#!/usr/bin/env python3
"""Looks for miscompiles: builds seeded random programs with karat-cc and for the host, and compares.

A program that differs is kept, and its first line has the options that it was built with. Karat's
own programs are reduced first. A program is skipped if it does not fit the device, or, with
Csmith, if it never ends or its result depends on the width of int. With --runtime, it is skipped if
avr-gcc cannot build it right by itself.
"""

from __future__ import annotations

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from program_generator import Generator

ROOT = Path(__file__).resolve().parent.parent
HARNESS = ROOT / "test" / "Inputs"
LEVELS = ("-O0", "-O0 -mllvm -optimize-regalloc", "-O1", "-O2", "-O2", "-O3", "-Os", "-Os", "-Oz")
DEVICES = ("atmega1284p", "atmega2560")
CSMITH_HEADERS = Path(shutil.which("csmith") or "").resolve().parent.parent / "include" / "csmith"
# Csmith's programs are kept small, and free of what depends on the host's layout or pointers.
CSMITH_OPTIONS = (
    *("--no-argc", "--no-packed-struct", "--no-unions", "--no-bitfields"),
    *("--max-funcs", "4", "--max-array-dim", "2", "--max-array-len-per-dim", "4", "--max-block-depth", "3"),
)


class StepFailed(Exception):
    """A compiler or a program failed, or did not finish."""


def run(*command: str | Path, seconds: int = 120, folder: Path | None = None) -> str:
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=seconds, cwd=folder, check=False
        )
    except subprocess.TimeoutExpired:
        raise StepFailed(f"{command[0]} did not finish") from None
    if done.returncode:
        raise StepFailed(done.stderr.strip()[:600])
    for line in done.stderr.splitlines():
        if "proof failed" in line:  # Not a miscompile, since the kernel is not used.
            print(line, flush=True)
    return done.stdout


@dataclass(frozen=True)
class Program:
    lines: list[str]
    suffix: str
    mcu: str
    flags: list[str]
    may_hang: bool = False
    objects: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Tools:
    build: Path
    clang: str
    scratch: Path

    @property
    def runtime(self) -> Path:
        return self.scratch / "runtime.S"

    def prepare(self) -> None:
        run(self.clang, "-c", HARNESS / "harness.c", "-o", self.scratch / "host.o")
        run(self.build / "bin/karat", "gen", "--runtime", "-o", self.runtime)
        for mcu in DEVICES:
            run("avr-gcc", f"-mmcu={mcu}", "-O2", "-c", HARNESS / "harness.c", "-o", self.scratch / f"{mcu}.o")

    def output(self, program: Program, compiler: str | Path | None = None) -> str:
        """What the program prints when the compiler builds it for AVR, or else on the host."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            source, built = Path(folder) / f"p{program.suffix}", Path(folder) / "p"
            source.write_text("\n".join(program.lines) + "\n")
            common = ("-w", "-fno-rtti", "-fno-exceptions", f"-I{HARNESS}", f"-I{CSMITH_HEADERS}", source, "-o", built)
            if not compiler:
                run(self.clang, *common, self.scratch / "host.o")
                return run(built, seconds=1 if program.may_hang else 60)
            objects = (self.scratch / f"{program.mcu}.o", *program.objects)
            run(compiler, f"-mmcu={program.mcu}", *program.flags, *common, *objects)
            return run(self.build / "bin/karat", "run", "--max-cycles=200000000", built)

    def fault(self, program: Program, expected: str) -> str:
        """What is wrong with karat-cc's build of the program, or nothing."""
        try:
            return "" if self.output(program, self.build / "bin/karat-cc") == expected else "wrong result"
        except StepFailed as failure:
            return str(failure) or "it failed"


def reduce(lines: list[str], still_fails: Callable[[list[str]], bool]) -> list[str]:
    for size in (8, 2, 1):
        optional = [index for index, line in enumerate(lines) if line.startswith("  ")]
        while optional:
            chunk, optional = optional[-size:], optional[:-size]
            smaller = [line for index, line in enumerate(lines) if index not in chunk]
            if still_fails(smaller):
                lines = smaller
    return lines


def options_for(choices: random.Random) -> tuple[str, list[str]]:
    flags = choices.choice(LEVELS).split()
    flags += choices.choice(([], ["-g"]))
    flags += choices.choices(([], ["-flto"], ["-flto=thin"], ["--no-karat"]), (12, 6, 1, 1))[0]
    return choices.choice(DEVICES), flags


def try_seed(seed: int, tools: Tools, keep: Path) -> str:
    generator = Generator(seed)
    mcu, flags = options_for(generator.random)
    suffix = ".cpp" if generator.cxx else ".c"

    def verdict(lines: list[str]) -> str:
        program = Program(lines, suffix, mcu, flags)
        return tools.fault(program, tools.output(program))

    lines = generator.program()
    fault = verdict(lines)
    if not fault:
        return "right"
    if "will not fit in region" in fault:
        return "skipped"
    lines = reduce(lines, lambda smaller: bool(verdict(smaller)))
    keep_failure(keep / f"karat-{seed}{suffix}", Program(lines, suffix, mcu, flags), fault)
    return "wrong"


def try_runtime_seed(seed: int, tools: Tools, keep: Path) -> str:
    generator = Generator(seed)
    choices = generator.random
    flags = [choices.choice(("-O1", "-O2", "-Os")), *choices.choice(([], ["-flto"]))]
    flags.append("-std=gnu++14" if generator.cxx else "-std=gnu11")
    program = Program(generator.program(), ".cpp" if generator.cxx else ".c", choices.choice(DEVICES), flags)
    expected = tools.output(program)

    def is_right(candidate: Program) -> bool:
        try:
            return tools.output(candidate, "avr-gcc") == expected
        except StepFailed:
            return False

    if is_right(replace(program, objects=(tools.runtime,))):
        return "right"
    if not is_right(program):
        return "skipped"
    keep_failure(keep / f"runtime-{seed}{program.suffix}", program, "wrong only with Karat's helpers")
    return "wrong"


def with_width_of_avr(literal: re.Match[str]) -> str:
    """Gives a `long` literal the 32 bits that it has on AVR."""
    value, unsigned = int(literal[1], 0), bool(literal[2])
    return f"(({'u' if unsigned or value >> 31 else ''}int32_t){literal[0]})"


def try_csmith_seed(seed: int, tools: Tools, keep: Path) -> str:
    text = run("csmith", "--seed", str(seed), *CSMITH_OPTIONS, folder=tools.scratch)
    text = re.sub(r"\b(0x[0-9A-F]+|[0-9]+)(U?)L\b", with_width_of_avr, text)
    program = Program(text.splitlines(), ".c", *options_for(random.Random(seed)), may_hang=True)
    try:
        expected = tools.output(program)
        fault = tools.fault(program, expected)
        # The result may depend on the width of int. Then avr-gcc differs from the host too.
        if fault and tools.output(replace(program, flags=["-O1"]), "avr-gcc") != expected:
            return "skipped"
    except StepFailed:
        return "skipped"
    if fault:
        keep_failure(keep / f"csmith-{seed}.c", program, fault)
    return "wrong" if fault else "right"


def keep_failure(path: Path, program: Program, fault: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([f"// -mmcu={program.mcu} {' '.join(program.flags)}", *program.lines]) + "\n")
    print(f"{path}: {fault}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="the number of programs")
    parser.add_argument("--seed", type=int, default=1, help="of the first program; the others count up")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--csmith", action="store_true", help="take the programs from Csmith")
    mode.add_argument("--runtime", action="store_true", help="build with avr-gcc and the file of karat gen --runtime")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--clang", default="clang-22", help="the compiler for the host")
    parser.add_argument("--keep", type=Path, help="the folder for failures (default: BUILD/failures)")
    options = parser.parse_args()
    if options.count < 1 or options.jobs < 1:
        parser.error("--count and --jobs must be positive")
    if not (options.build / "lib/Karat.so").exists():
        parser.error(f"{options.build} holds no plugin; run utils/bootstrap build")
    if options.csmith and not shutil.which("csmith"):
        parser.error("--csmith needs the packages csmith and libcsmith-dev")
    keep = options.keep or options.build / "failures"

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        tools = Tools(options.build.resolve(), options.clang, Path(scratch))
        tools.prepare()
        seeds = range(options.seed, options.seed + options.count)
        attempt = try_csmith_seed if options.csmith else try_runtime_seed if options.runtime else try_seed
        outcomes = Counter(pool.map(lambda seed: attempt(seed, tools, keep), seeds))
    print(", ".join(f"{outcomes[name]} {name}" for name in ("right", "wrong", "skipped")))
    return 1 if outcomes["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
