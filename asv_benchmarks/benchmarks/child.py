"""The clock, and running Python in a new process, as a user does, to see what that took."""

import json
import subprocess
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

# The checkout's clock, by its path, since ``llpverify`` here is the commit that is being measured.
_CLOCK = Path(__file__).resolve().parents[2] / "llpverify" / "workers" / "clock.py"
SourceFileLoader("clock", str(_CLOCK)).exec_module(_own := ModuleType("clock"))
_queued_by_children: list[float] = []

# A child's ru_maxrss starts from its parent's, so the child reads its own peak from Linux.
REPORT = """
import atexit
@atexit.register
def report():
    try:
        queued = int(open("/proc/self/schedstat").read().split()[1]) / 1e9
        peak = 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
    except OSError:
        import resource
        queued, peak = 0, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"\\n[{queued}, {peak}]")
"""


def clock() -> float:
    """It also leaves out the time that a child process waited for a processor."""
    return float(_own.clock() - sum(_queued_by_children))


def run_python(code: str) -> float:
    """Run ``code`` on the commit that is being measured, and return its peak resident bytes."""
    done = subprocess.run(
        [sys.executable, "-c", REPORT + code],
        stdout=subprocess.PIPE,
        check=True,
    )
    queued, peak = json.loads(done.stdout.splitlines()[-1])
    _queued_by_children.append(queued)
    return float(peak)


def command(line: str) -> str:
    """The code that ``llpverify LINE`` runs. A command that the commit lacks is a skip."""
    words = line.split()
    usage = subprocess.run([sys.executable, "-m", "llpverify", "--help"], capture_output=True)
    if usage.returncode == 0 and words[0].encode() not in usage.stdout:
        raise NotImplementedError(f"this commit has no command {words[0]}")
    run = "runpy.run_module('llpverify', run_name='__main__')"
    return f"import runpy, sys; sys.argv[1:] = {words!r}; {run}"
