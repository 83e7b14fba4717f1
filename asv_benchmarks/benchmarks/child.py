"""Run Python in a new process, as a user does, and see what that took."""

import json
import os
import subprocess
import sys
from pathlib import Path

from .clock import discount
from .support import feature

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


def run_python(code: str) -> float:
    """Run ``code`` on the commit that is being measured, and return its peak resident bytes."""
    root = Path(feature("llpverify", "__file__")).parents[1]
    done = subprocess.run(
        [sys.executable, "-c", REPORT + code],
        env=os.environ | {"PYTHONPATH": str(root)},
        stdout=subprocess.PIPE,
        check=True,
    )
    queued, peak = json.loads(done.stdout.splitlines()[-1])
    discount(queued)
    return float(peak)


def command(line: str) -> str:
    """The code that ``llpverify LINE`` runs."""
    words = line.split()
    if words[0].startswith("-"):
        feature("llpverify.cli", "main")
    else:
        feature(f"llpverify.cli.{words[0]}", "run")
    return f"from llpverify.cli import main; raise SystemExit(main({words!r}))"
