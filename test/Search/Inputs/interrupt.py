import os
import pty
import signal
import subprocess
import sys

reader, terminal = pty.openpty()
command = ["karat", "mul", "--target", "avr", "--bits", "104", "-O3", "-j1", "-o", sys.argv[1]]
child = subprocess.Popen(command, stderr=terminal)
shown = os.read(reader, 4096)
child.send_signal(signal.SIGINT)
code = child.wait()
while b"interrupted" not in shown and code == 0:
    shown += os.read(reader, 4096)
print(shown.decode().replace("\r", "\n"), "exit code", code)
