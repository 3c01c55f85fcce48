import random
import re
import subprocess
import sys
from pathlib import Path

plan, damaged = Path(sys.argv[1]).read_text(), Path(sys.argv[2])
# Without its promise, a plan that still makes sense gets as far as the proof.
plan = re.sub(r'"body_cycles": \d+,', "", plan)
words = [match.span() for match in re.finditer(r"\d+|true|false|\b[LHMab]\b", plan)]
rng, codes = random.Random(1), []
for _ in range(80):
    start, end = rng.choice(words)
    other = rng.choice(["0", "1", "2", "7", "-1", "99999999999", "true", "M", ""])
    damaged.write_text(plan[:start] + other + plan[end:])
    command = ["karat", "mul", "--target", "avr", "--bits", "96", "--plan", damaged]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    proved = done.returncode == 0 and "Proved from" in done.stdout
    assert proved or (done.returncode in (1, 2) and done.stderr.count("\n") == 1), done
    codes.append(proved)
print(f"refused={codes.count(False)} proved={codes.count(True)}")
