"""usage: shipped.py FIELDS_TXT

Each listed function comes from its shipped plan, with no search. Prints the cycles.
"""

import json
import sys
from pathlib import Path

import simulate

sets = {}
for line in Path(sys.argv[1]).read_text().splitlines():
    if not line.startswith("#"):
        _, *field, op = line.split()[:6]
        field += ["--no-neon"] * ("--no-neon" in line)
        sets.setdefault(tuple(field), []).append(op)
for (target, cpu, prime, form, *flags), ops in sets.items():
    request = ["--target", target, "--cpu", cpu, "--prime", prime, "--form", form, *flags]
    outputs = ["--ops", ",".join(ops), "-o", "/dev/null", "--report", "-"]
    reports = json.loads(simulate.run("karat", "field", *request, *outputs))
    assert all(each["search_work"] == 0 and each["proof"] == "proved" for each in reports), request
    print(cpu, prime, form, *flags, *(each["cycles"] for each in reports), flush=True)
