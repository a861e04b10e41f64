"""Makes PlatformIO compile through Karat. Name this file in platformio.ini:

extra_scripts = pre:PREFIX/share/karat/karat_platformio.py

A copy of it in the project works too, with karat-cc on the PATH.
"""

import inspect
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from SCons.Script import DefaultEnvironment  # type: ignore[import-untyped]

# The platform sets CC and its kin after this script has run, so the commands that use them are changed instead.
PROGRAMS = {"CC": "karat-cc", "CXX": "karat-c++", "LINK": "karat-c++", "AR": "karat-ar", "RANLIB": "karat-ar s"}
COMMANDS = ["CCCOM", "CXXCOM", "ASPPCOM", "LINKCOM", "ARCOM", "RANLIBCOM"]


def enable(env: Any) -> None:
    if env.get("PIOPLATFORM") not in ("atmelavr", "atmelmegaavr"):
        return
    if "PIOMAINPROG" in env:
        sys.exit("karat_platformio.py: write `pre:` before this script's name in extra_scripts")
    # SCons gives its scripts no __file__.
    installed = Path(inspect.getfile(enable)).resolve().parent / "../../bin"
    driver = shutil.which("karat-cc", path=installed) or shutil.which("karat-cc")
    if not driver:
        sys.exit("karat_platformio.py: karat-cc is not on the PATH")
    env.PrependENVPath("PATH", str(Path(driver).resolve().parent))
    # Under -flto most products are rewritten by the link, which build_flags do not reach.
    env.Append(LINKFLAGS=re.findall(r"(?<!\S)--(?:no-karat|karat-\S+)", " ".join(env.get("BUILD_FLAGS", []))))
    for command in COMMANDS:
        env[command] = re.sub(rf"\$({'|'.join(PROGRAMS)})\b", lambda found: PROGRAMS[found[1]], env[command])


enable(DefaultEnvironment())
