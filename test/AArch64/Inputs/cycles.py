"""usage: cycles.py CPUS OPS WIDTHS [KARAT'S FLAGS...]

Prints each proved kernel's counts and modelled cycles. Where LLVM's model
serves, holds the cycles to llvm-mca's.
"""

import itertools
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def run(*command, text=None):
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def check_against_mca(assembly, cpu, report):
    code = "\n".join(re.findall(r"^\t(?!bti|hint|ret)[a-z].*", assembly, re.MULTILINE))
    command = ["llvm-mca", "-mtriple=aarch64", f"-mcpu={cpu}", "-iterations=1"]
    summary = run(*command, "-all-views=false", "-summary-view", text=code)
    theirs = int(re.findall(r"Total Cycles: +(\d+)", summary)[0])
    # llvm-mca lets a reload pass the store that feeds it.
    tolerance = 0.02 * theirs if report["reloads"] else 0
    assert abs(report["cycles"] - theirs) <= tolerance, (theirs, report)


def main(cpus, ops, widths, *flags):
    with tempfile.TemporaryDirectory() as folder:
        kernel = Path(folder, "kernel.S")
        for cpu, op, bits in itertools.product(*(text.split(",") for text in (cpus, ops, widths))):
            command = ["karat", op, "--target", "aarch64", "--cpu", cpu, "--bits", bits, *flags]
            report = json.loads(run(*command, "-o", kernel, "--report", "-"))
            counts, model = report["instructions"], report["model"]
            assert report["proof"] == "proved" and report["cycles_modelled"]
            assert report["cycles"] >= max(model["unit_bound"], model["path_bound"]) > 0
            if cpu.startswith("neoverse"):
                check_against_mca(kernel.read_text(), cpu, report)
            print(
                f"{cpu} {op} {bits}:",
                f"instructions={sum(counts.values()) - 2}",  # less bti and ret
                f"umulh={counts.get('umulh', 0)} umull={counts.get('umull', 0)}",
                f"cycles={report['cycles']} hundred_calls={model['hundred_calls']}",
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
