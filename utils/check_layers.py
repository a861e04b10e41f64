#!/usr/bin/env python3
"""Checks that the libraries depend on each other one way, as they declare, and that file names are unique."""

import argparse
import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# What a library may never reach, and why.
FORBIDDEN = {
    ("Verify", "RegAlloc"): "the prover must not see the generator",
    ("Verify", "Operations"): "the prover must know only contracts",
    ("Operations", "RegAlloc"): "an operation names no algorithm",
    ("RegAlloc", "Unrolled"): "the allocator must serve every strategy alike",
    ("Catalog", "Looped"): "a catalog holds only straight-line plans",
    ("MatchScalar", "Kernel"): "matching must not depend on what kernels exist",
    ("MatchLoops", "Kernel"): "matching must not depend on what kernels exist",
    ("ByteCheck", "ByteOpt"): "the checker must share nothing with the rewriter",
    ("CodeGen", "Kernel"): "the back end's passes must serve all code alike",
    ("Lower", "Search"): "the compiler never searches",
    ("Lower", "Simulate"): "the plugin must load without simavr",
}
KNOW_IR = {"MatchScalar", "MatchLoops", "Lower", "CodeGen", "Dialect"}


def declared_uses(lib: Path) -> dict[str, list[str]]:
    uses = {}
    for path in sorted(lib.glob("*/CMakeLists.txt")):
        found = re.search(r"karat_library\([\w\s]+USES([^)]*)\)", path.read_text())
        uses[path.parent.name] = found[1].split() if found else []
    return uses


def faults(root: Path) -> Iterator[str]:
    uses = declared_uses(root / "lib")
    if not uses:
        yield f"{root} has no libraries"
    reach: dict[str, set[str]] = {}
    try:
        for name in graphlib.TopologicalSorter(uses).static_order():
            reach[name] = {name}.union(*(reach[used] for used in uses[name]))
    except graphlib.CycleError as error:
        yield "the libraries form a cycle: " + " -> ".join(error.args[1])
        return

    for (name, other), why in FORBIDDEN.items():
        if other in reach.get(name, ()):
            yield f"{name} reaches {other}, but {why}"
    for name in uses:
        for path in sorted((root / "lib" / name).rglob("*.*")):
            for header in re.findall(r'^#include "(.*/.*)"', path.read_text(), re.MULTILINE):
                owner = header.split("/")[0]
                if owner not in ("llvm", "clang") and owner not in reach[name]:
                    yield f"{path.relative_to(root)} includes {header}, but {name} does not use {owner}"
                if header.startswith("llvm/IR/") and name not in KNOW_IR:
                    yield f"{path.relative_to(root)} includes {header}, but {name} must not know LLVM IR"


def shared_names(root: Path) -> Iterator[str]:
    folders: dict[str, Path] = {}
    for path in sorted([*root.glob("lib/**/*"), *root.glob("tools/**/*")]):
        if path.suffix in (".h", ".cpp", ".def") and folders.setdefault(path.stem, path.parent) != path.parent:
            yield f"{path.relative_to(root)} has the name of a file in {folders[path.stem].relative_to(root)}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the folder that holds lib/")
    root = parser.parse_args().root
    found = [*faults(root), *shared_names(root)]
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
