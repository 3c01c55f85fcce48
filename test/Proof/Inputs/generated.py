"""usage: generated.py OBJECT SEED COUNT [FLAG...]

Has Karat generate, and so prove, kernels of random widths and methods, and then
verifies each one's file.
"""

import json
import random
import subprocess
import sys


def width(rng, limb_bits, most):
    spare = rng.choice([0, 0, 1, limb_bits - 1, rng.randrange(limb_bits)])
    return rng.randint(4, most) * limb_bits - spare


def report(*words):
    command = ["karat", *map(str, words), "--report", "-"]
    done = subprocess.run(command, text=True, capture_output=True, check=False)
    assert done.returncode == 0, (" ".join(command), done.stderr)
    return json.loads(done.stdout)


path, seed, count, *extra = sys.argv[1:]
rng = random.Random(int(seed))
for _ in range(int(count)):
    target, limb_bits = rng.choice([("avr", 8), ("aarch64", 64)])
    op, most = rng.choice(["mul", "mul", "sqr"]), rng.choice([8, 16, 32])
    claim = ["--target", target, "--bits", width(rng, limb_bits, most)]
    if op == "mul" and rng.random() < 0.4:
        claim += ["--bits-b", width(rng, limb_bits, most)]
    if rng.random() < 0.2:
        claim.append("--overlap")
    method = ["--method", "karatsuba", "--levels", rng.randint(1, 2)]
    if target == "avr" and rng.random() < 0.3:
        claim.append("--branched")
    else:
        method += ["--variant", rng.choice(["absolute", "signed", "mixed", "additive"])]
    made = report(op, *claim, *method, *extra, "--seed", rng.randrange(100), "-o", path)
    verified = report("verify", path, "--op", op, *claim)
    assert made["proof"] == verified["proof"] == "proved"
    for key in ["bytes", "stack"] + ["cycles"] * (target == "avr"):
        assert made[key] == verified[key], (op, claim, method, key)
print(count, "kernels proved")
