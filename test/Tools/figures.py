"""usage: figures.py TARGET OPS WIDTHS [KARAT'S FLAGS...]

Like run_kernels.py, and prints each kernel's figures for FileCheck.
"""

import sys
import tempfile
from pathlib import Path

from run_kernels import check_product, widths

KEYS = ["body_cycles", "cycles", "bytes", "stack", "peak_live_registers", "spills", "reloads"]


def main(target, ops, width_list, *flags):
    with tempfile.TemporaryDirectory() as folder:
        for op in ops.split(","):
            for bits in widths(width_list):
                report = check_product(target, op, bits, flags, Path(folder, "kernel.S"))
                name = f"{op} {'x'.join(map(str, bits))}:"
                print(name, *(f"{key}={report[key]}" for key in KEYS))
                print(name, *(f"{key}={n}" for key, n in report["instructions"].items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
