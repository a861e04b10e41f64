"""Cuts MIR from the pipeline before each machine pass, and compares `llc -run-pass` with the MIR after it."""

import re
import subprocess
import sys
from pathlib import Path

table, manual, plugin = sys.argv[1:]
passes = re.findall(r'^KARAT_PASS\("(.*)", \w+, (?!Optimized|Prepared)', Path(table).read_text(), re.M)
examples = re.findall(r"^```c\n// (.*?)\n(.*?)^```", Path(manual).read_text().split("## Repaired by")[0], re.S | re.M)


def run(*command, text):
    """The output, or None. LLVM's own MIR for AVR often fails the verifier, which reading it runs."""
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    return None if done.returncode else done.stdout


def opcodes(mir):
    return re.findall(r"^    (?:.*? = )?(?:[a-z-]+ )*([A-Z]\w+)", mir, re.M)


def compile_example(options, source):
    flags = ["-mmcu=atmega328p", *options.split()]
    module = run("karat-cc", *flags, "-w", "-S", "-emit-llvm", "-o", "-", "-xc", "-", text=source)
    device = [flag for flag in flags if flag.startswith("-mmcu")][-1].replace("mmcu", "mcpu")
    return ["llc", f"-load={plugin}", device, "-O0" if "-O0" in flags else "-O2", "-o", "-"], module


programs = [compile_example(*example) for example in examples]
changed = 0
for name in passes:
    ran = False
    for llc, module in programs:
        before, after = (run(*llc, f"-stop-{when}=karat-{name}", text=module) for when in ("before", "after"))
        # MIR does not record that a function has a frame pointer, or is an interrupt handler.
        if name == "optimize-bytes" and re.search(r"r29r28|RETI", before or ""):
            continue
        if (before != after or not ran) and (alone := run(*llc, "-x=mir", f"-run-pass=karat-{name}", text=before)):
            assert opcodes(alone) == opcodes(after), f"{name} does something else by itself"
            ran = True
            if before != after:
                changed += 1
                break
    assert ran, f"{name} does not run by itself"
assert changed >= 9, f"only {changed} passes had anything to do"
