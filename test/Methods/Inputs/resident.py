"""Turns on a plan's resident differences, and runs the kernels against big integers."""

import itertools
import json
import tempfile
from pathlib import Path

from run_kernels import check_product, generate

with tempfile.TemporaryDirectory() as folder:
    kernel, saved = Path(folder, "kernel.S"), Path(folder, "plan.json")
    variants = ["absolute", "signed", "mixed", "additive"]
    for variant, (op, bits) in itertools.product(variants, [("mul", 88), ("sqr", 96)]):
        flags = ["-O0", "--levels", "2", "--variant", variant, "--save-plan", saved]
        generate("avr", op, [bits], flags, kernel)
        plan = json.loads(saved.read_text())
        del plan["solution"], plan["body_cycles"]
        texts = set()
        for resident in (False, True):
            tree = plan["products"][0]["tree"]
            tree.update(steps="L H a b M", resident_a=resident, resident_b=resident)
            saved.write_text(json.dumps(plan))
            check_product("avr", op, [bits], ["--plan", saved], kernel)
            texts.add(kernel.read_text())
        assert len(texts) == 2, "the differences did not move"
