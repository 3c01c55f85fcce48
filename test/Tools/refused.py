"""usage: refused.py EXIT_CODE CAUSE COMMAND...

Passes if the command ends with that code, prints nothing on standard output,
and prints one line on standard error that contains the cause.
"""

import subprocess
import sys

code, cause, *command = sys.argv[1:]
done = subprocess.run(command, capture_output=True, text=True, check=False)
assert done.returncode == int(code), done
assert not done.stdout and done.stderr.count("\n") == 1 and cause in done.stderr, done
