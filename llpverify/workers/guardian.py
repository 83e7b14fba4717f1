"""A small process that ends the workers if the parent is killed before it can do so itself.

It reads lines such as ``+123`` and ``-123`` as workers come and go. The end of its input means
that the parent is gone. A worker cannot watch for that itself: compiled code that holds the
interpreter's lock stops its other threads. This file runs as a script, and imports no package.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress


def end(pid: int) -> None:
    """Kill a worker and any processes that it started. On POSIX it leads their process group."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):  # macOS says the latter of the dead.
            os.killpg(pid, signal.SIGKILL)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    alive = set[int]()
    for line in sys.stdin:
        (alive.add if line.startswith("+") else alive.discard)(int(line[1:]))
    for pid in alive:
        end(pid)
