"""usage: shapes.py TARGET COUNT [KARAT'S FLAGS...]

Makes COUNT products and squares by each leaf that `karat methods` lists, in random
shapes, with addends and rows, and runs them against Python's integers.
"""

import random
import sys
import tempfile
from pathlib import Path

import simulate

LONGEST, PER_KERNEL = 9, 15
NOT_LEAVES = {"karatsuba", "three-way", "toom-3", "two-level"}


def random_product(rng, name, only_squares, has_rows):
    """The leaf, and the limbs of a, b or 0 for a square, and the two addends."""
    a = rng.randint(1, LONGEST - 1)
    b = 0 if only_squares or rng.random() < 0.3 else rng.randint(1, LONGEST - 1)
    addends = [rng.randint(1, max(a, b) + 1) for _ in range(rng.randint(0, 2))]
    return f"{name}:{rng.randint(1, 4)}" if has_rows else name, [a, b, *addends, 0, 0][:4]


def result_limbs(limbs):
    return limbs[0] + (limbs[1] or limbs[0]) + 1


def source(products, limb_bits):
    """The results are joined into one."""
    whole, lines, joined = f"i{(LONGEST + 1) * limb_bits}", [], 0
    for k, (leaf, limbs) in enumerate(products):
        used = {x: f"i{n * limb_bits}" for x, n in zip("abcd", limbs, strict=True) if n}
        lines += [f"%{x}{k} = arith.trunci %{x} : {whole} to {t}" for x, t in used.items()]
        factors = f"mul %a{k}, %b{k}" if "b" in used else f"sqr %a{k}"
        addends = ", ".join(f"%{x}{k}" for x in "cd" if x in used)
        bits = result_limbs(limbs) * limb_bits
        lines.append(
            f"%{'p' if k else 'r'}{k} = karatsuba.{factors} {'plus' if addends else ''} {addends}"
            f' {{leaf = "{leaf}"}} : ({", ".join(used.values())}) -> i{bits}'
        )
        if k:
            types = f"(i{joined}, i{bits}) -> i{joined + bits}"
            lines.append(f"%r{k} = karatsuba.join %r{k - 1}, %p{k} : {types}")
        joined += bits
    arguments = ", ".join(f"%{x}: {whole}" for x in "abcd")
    lines.append(f"return %r{len(products) - 1} : i{joined}")
    return f"func.func @kernel({arguments}) -> i{joined} {{\n" + "\n".join(lines) + "\n}\n", joined


def check(target, flags, products, kernel):
    limb_bits = simulate.LIMB_BITS[target]

    def oracle(*values):
        result = 0
        for _, limbs in reversed(products):
            a, b, c, d = (v % (1 << n * limb_bits) for v, n in zip(values, limbs, strict=True))
            result = (
                (result << result_limbs(limbs) * limb_bits) + a * (b if limbs[1] else a) + c + d
            )
        return [result]

    text, bits = source(products, limb_bits)
    program = kernel.with_suffix(".mlir")
    program.write_text(text)
    simulate.run("karat", "compile", program, "--target", target, "-O0", *flags, "-o", kernel)
    simulate.check(target, kernel, [bits], [(LONGEST + 1) * limb_bits] * 4, oracle, count=40)


def main(target, count, *flags):
    rng, products = random.Random(target), []
    for line in simulate.run("karat", "methods").splitlines():
        name, first_op, *rest = line.split()
        if name in NOT_LEAVES:
            continue
        kind = name, first_op == "sqr", "--rows" in rest
        products += [random_product(rng, *kind) for _ in range(int(count))]
    with tempfile.TemporaryDirectory() as folder:
        for first in range(0, len(products), PER_KERNEL):
            some = products[first : first + PER_KERNEL]
            print(some, flush=True)
            check(target, flags, some, Path(folder, "kernel.S"))


if __name__ == "__main__":
    main(*sys.argv[1:])
