"""Prints the totals of lit's results file. Whatever did not pass has failed."""

import json
import sys
from pathlib import Path

codes: list[str] = [test["code"] for test in json.loads(Path(sys.argv[1]).read_text())["tests"]]
passed = codes.count("PASS")
print(f"{passed} passed, {len(codes) - passed} failed")
