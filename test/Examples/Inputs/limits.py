"""Runs an example, and holds it to its limits."""

import argparse
import re
import subprocess

parser = argparse.ArgumentParser()
parser.add_argument("firmware")
parser.add_argument("function")
parser.add_argument("--cycles", type=int, required=True)
parser.add_argument("--flash", type=int, default=2**17)
parser.add_argument("--ram", type=int, default=2**14)
parser.add_argument("--wiped", required=True, help="the deepest function, whose stack has to be wiped")
parser.add_argument("--even", help="a function that must take one time")
options = parser.parse_args()

timed = {options.function, options.wiped, options.even or "main", "main", "karat_wipe_stack"}
command = ["karat", "run", "--time=" + ",".join(timed), options.firmware]
report = subprocess.run(command, check=True, capture_output=True, text=True).stderr
sizes = subprocess.run(["avr-size", options.firmware], check=True, capture_output=True, text=True).stdout
text, data, bss = map(int, sizes.splitlines()[-1].split()[:3])
cycles = {name: int(most) for name, most in re.findall(r"^(\w+): (?:\d+ to )?(\d+) cycles", report, re.M)}
stack = {name: int(size) for name, size in re.findall(r"^(\w+): .* (\d+) bytes of stack", report, re.M)}

assert cycles[options.function] <= options.cycles, report
assert text + data <= options.flash, sizes
assert bss == 0, sizes
assert data + stack["main"] + 2 <= options.ram, report
assert stack["karat_wipe_stack"] >= stack[options.wiped], report
assert not re.search(rf"^{options.even}: \d+ to", report, re.M), report
