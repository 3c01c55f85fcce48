"""usage: folded.py KERNEL.S LIBRARY.so

Holds both to the definition of two 256-bit squares that are folded by 1216.
"""

import ctypes
import random
import sys
from pathlib import Path

import simulate


def folded(x):
    digits = [x >> 29 * i & (1 << 29) - 1 for i in range(9)]
    return sum(
        first * second * 1216 ** ((i + j) // 9) << 29 * ((i + j) % 9)
        for i, first in enumerate(digits)
        for j, second in enumerate(digits)
    )


def main(kernel, library):
    simulate.check("aarch64", Path(kernel), [320, 320], [256, 256], lambda *x: [*map(folded, x)])
    rng = random.Random(1)
    for operands in [(2**256 - 1, 1), (rng.getrandbits(256), rng.getrandbits(256))]:
        results = [ctypes.create_string_buffer(40) for _ in operands]
        ctypes.CDLL(library).kernel(*results, *(x.to_bytes(32, "little") for x in operands))
        assert [int.from_bytes(r.raw, "little") for r in results] == [*map(folded, operands)]


if __name__ == "__main__":
    main(*sys.argv[1:])
