import sys

import simulate

simulate.check(
    *sys.argv[1:],
    [256, 128, 1, 256],
    [128, 128, 128],
    lambda a, b, c: [a * b + c, abs(a - c), int(a < c), (a - c) ** 2],
)
