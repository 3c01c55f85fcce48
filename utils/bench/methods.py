"""Measures each method on AVR in simavr, and rewrites the tables and the plot of docs/methods.md.

usage: python3 utils/bench/methods.py, after utils/check.sh
"""

import tempfile
from pathlib import Path

from avr import PROGRAMS, ROOT, fill_in, measure, run, table
from line_plot import Panel, line_plot

WIDTHS = [48, 64, 96, 128, 160, 192, 256]
SCHEMES = ["three-way", "toom-3", "two-level"]
SCHEME_WIDTHS = [96, 192, 256, 384]
CYCLES = {"mul": range(0, 10001, 2000), "sqr": range(0, 5001, 1000)}

# The method, its rows, the bits and the published body cycles. docs/methods.md gives the sources.
PUBLISHED = [
    ("product-scanning", None, 48, 235),
    ("product-scanning", None, 64, 395),
    ("product-scanning", None, 80, 595),
    ("product-scanning", None, 96, 836),
    ("hybrid", 4, 160, 2881),
    ("operand-caching", 10, 160, 2395),
    ("consecutive-operand-caching", 10, 160, 2356),
]


def methods_for(op: str) -> list[str]:
    """Squares are compared with product scanning alone. The shipped plans stand for Karatsuba."""
    listed = [line.split()[:2] for line in run(PROGRAMS / "karat", "methods").splitlines()]
    trees = ["karatsuba", *SCHEMES]
    own = [name for name, first_op in listed if first_op == op and name not in trees]
    return own if op == "mul" else ["product-scanning", *own]


def against_papers(folder: Path) -> str:
    rows: list[list[object]] = []
    for method, count, bits, published in PUBLISHED:
        flags = ["--method", method, *(["--rows", str(count)] if count else [])]
        rows.append([method, count, bits, measure(folder, "mul", bits, *flags).body, published])
    return table(["method", "rows", "bits", "Karat", "published"], rows)


def against_karatsuba(folder: Path) -> str:
    """With room to unroll each, and with no shipped plan to favour Karatsuba."""
    flags = ["-O1", "--no-plans", "--max-bytes", "60000", "--minimize", "body-cycles"]
    rows: list[list[object]] = []
    for name in ["karatsuba", *SCHEMES]:
        kernels = (measure(folder, "mul", bits, *flags, "--method", name) for bits in SCHEME_WIDTHS)
        rows.append([name, *(kernel.body for kernel in kernels)])
    return table(["mul", *map(str, SCHEME_WIDTHS)], rows)


def curves_for(folder: Path, op: str) -> dict[str, dict[int, int]]:
    choices: dict[str, list[str]] = {"no method named": []}
    choices |= {name: ["--method", name] for name in methods_for(op)}
    return {
        name: {bits: measure(folder, op, bits, "-O1", *flags).body for bits in WIDTHS}
        for name, flags in choices.items()
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tables = {"papers": against_papers(Path(folder))}
        tables["schemes"] = against_karatsuba(Path(folder))
        curves = {op: curves_for(Path(folder), op) for op in CYCLES}
    panels = []
    for op, ticks in CYCLES.items():
        rows: list[list[object]] = [[name, *curve.values()] for name, curve in curves[op].items()]
        tables[op] = table([op, *map(str, WIDTHS)], rows)
        panels.append(Panel(f"{op}: body cycles on AVR", "bits", WIDTHS, list(ticks), curves[op]))
    page = ROOT / "docs" / "methods.md"
    fill_in(page, tables)
    page.with_suffix(".svg").write_text(line_plot(panels))


if __name__ == "__main__":
    main()
