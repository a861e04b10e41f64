"""usage: faster_helpers.py RUNTIME.S STOCK.elf FAST.elf. Fails unless each helper takes fewer cycles in FAST.elf."""

import re
import subprocess
import sys
from pathlib import Path


def mean_cycles(helper, program):
    done = subprocess.run(["karat", "run", f"--time={helper}", program], capture_output=True, text=True, check=True)
    line = re.search(rf"{helper}: (.*?) cycles", done.stdout + done.stderr)[1]
    figures = [int(number) for number in re.findall(r"\d+", line)]
    return sum(figures) / len(figures)


helpers = set(re.findall(r"\.weak (\w+)", Path(sys.argv[1]).read_text()))
assert len(helpers) > 10
for helper in sorted(helpers):
    stock, fast = (mean_cycles(helper, program) for program in sys.argv[2:])
    print(helper, stock, fast)
    assert fast < stock
