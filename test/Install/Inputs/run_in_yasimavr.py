"""usage: run_in_yasimavr.py DEVICE PROGRAM.elf. Exits with what the program's main returns."""

import subprocess
import sys

from yasimavr.device_library import load_device
from yasimavr.lib import core

name, path = sys.argv[1:]
symbols = subprocess.run(["avr-nm", path], capture_output=True, text=True, check=True).stdout
stop = next(int(line.split()[0], 16) for line in symbols.splitlines() if line.endswith(" __stop_program"))

device = load_device(name)
loop = core.SimLoop(device)
loop.set_fast_mode(True)
firmware = core.Firmware.read_elf(path)
firmware.frequency = 16_000_000
device.load_firmware(firmware)
probe = core.DeviceDebugProbe(device)
for _ in range(1000):
    loop.run(100_000)
    if probe.read_pc() == stop:
        sys.exit(probe.read_gpreg(24))
sys.exit(f"still running at {probe.read_pc():#x}")
