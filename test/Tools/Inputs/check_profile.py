"""usage: check_profile.py PROFILE.json CALLGRIND BASELINE.json, all of the program in profile.cc."""

import json
import re
import sys
from pathlib import Path

profile, callgrind, baseline = (Path(name).read_text() for name in sys.argv[1:])
profile, timed = json.loads(profile), json.loads(baseline)["functions"]
functions = {f["name"]: f for f in profile["functions"]}

assert sum(f["cycles"] for f in functions.values()) == profile["cycles"]
assert sum(f["flash"] for f in functions.values()) == profile["flash"]
assert profile["output"] == "".join(chr(97 + ((1000 + i) * 178145 >> 16) % 16) for i in range(10))

mix, depth = functions["dsp::mix(long, long)"], functions["depth(unsigned char)"]
assert mix["cycles"] == profile["kernel_cycles"] == timed["dsp::mix(long, long)"]["total_cycles"]
assert depth["calls"] == 6
assert depth["cycles"] == depth["cycles_with_callees"] == timed["depth"]["total_cycles"]

assert sum(map(int, re.findall(r"^fn=.*\n0 (\d+)", callgrind, re.M))) == profile["cycles"]
assert f"dsp::mix(long, long)\ncalls=10 0\n0 {mix['cycles']}\n" in callgrind
