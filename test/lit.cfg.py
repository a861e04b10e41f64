# ruff: noqa: F821
"""The lit suite. `karat` and LLVM's tools, without a version suffix, are on PATH."""

import os
import shlex
import sys

import lit.formats

config.name = "Karat"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cc", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.build_dir, "test")
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.build_dir, "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

plugin = shlex.quote(os.path.join(config.build_dir, "lib", "Karat.so"))
includes = shlex.join(
    ["-I", os.path.join(config.build_dir, "include"), "-I", os.path.join(config.test_source_root, "Inputs")]
)
stock = f"clang --target=avr -mmcu=atmega1284p -nostdlibinc -isystem {config.avr_libc_include} {includes}"

config.environment.update(HOST_CC=f"clang {includes}", STOCK_CC=stock, PLUGIN=plugin)

config.substitutions += [
    # clang for an ATmega1284P, with and without the plugin; a later -mmcu wins.
    ("%karat-cc", f"{stock} -fpass-plugin={plugin}"),
    ("%stock-cc", stock),
    ("%host-cc", f"clang {includes}"),
    # Builds a program that uses harness.h, runs it, and compares its output with the host's.
    ("%same-as-host", "%S/../Inputs/same-as-host %t"),
    # The same through karat-cc, at each level.
    ("%at-each-level", "%S/../Inputs/at-each-level %t"),
    ("%karat-opt", f"opt -load-pass-plugin={plugin}"),
    ("%link", "avr-gcc -mmcu=atmega1284p -Wl,--gc-sections"),
    ("%includes", includes),
    ("%plugin", plugin),
    ("%build", shlex.quote(config.build_dir)),
    ("%python", shlex.quote(sys.executable)),
    ("%root", shlex.quote(os.path.dirname(config.test_source_root))),
]
