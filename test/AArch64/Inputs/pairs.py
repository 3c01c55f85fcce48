"""usage: pairs.py PRIME FORM

Compiles pairs.mlir with all its products in lanes, and runs it against big integers.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

import fields
import simulate

RECIPE = "fold=1,rows=1,select=1,lanes=3"


def main(prime, form):
    p = fields.NAMED.get(prime) or int(prime, 0)
    size = -(-p.bit_length() // 64) * 8
    factor = pow(2, 8 * size, p) if form == "montgomery" else 1
    template = Path(__file__).with_suffix(".mlir").read_text()
    rng = random.Random(1)
    cases = [(a, b, b, a) for a, b, _, _ in fields.operands(p, form, 8 * size, 64)]
    cases += [rng.sample(rng.choice(cases) + rng.choice(cases), 4) for _ in range(30)]
    with tempfile.TemporaryDirectory() as folder:
        source, kernel = Path(folder, "pairs.mlir"), Path(folder, "kernel.S")
        source.write_text(template.replace("<P>", f"<{p}>").replace('"FORM"', f'"{form}"'))
        command = ["karat", "compile", source, "--cpu", "neoverse-n1", "-O1", "--reduction", RECIPE]
        report = json.loads(simulate.run(*command, "-o", kernel, "--report", "-"))
        runner = simulate.runner_for("aarch64", kernel)
        text = "\n".join("".join(n.to_bytes(size, "little").hex() for n in c) for c in cases)
        lines = simulate.run(*runner, 0, 2, *[size] * 6, text=text).splitlines()
    for case, line in zip(cases, lines, strict=True):
        a, b, c, d = (n * pow(factor, -1, p) for n in case)
        both = bytes.fromhex(line.split()[0])
        for limbs, root in (both[:size], a * b + c * d), (both[size:], a * b - c * d):
            found = int.from_bytes(limbs, "little")
            assert (found % p if form == "lazy" else found) == root * root * factor % p, case
    counts = report["instructions"]
    print(f"{prime} {form}: {report['proof']} usra={counts['usra']} dup={counts.get('dup', 0)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
