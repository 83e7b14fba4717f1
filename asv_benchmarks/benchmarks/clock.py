"""A clock that a busy machine does not advance, and that a sleeping benchmark does.

Wall time counts other programs' turns on the processor, and CPU time misses a slowdown by
waiting. This is wall time less the time spent in the queue for a processor, which Linux reports.
Elsewhere it is plain wall time.
"""

import time
from pathlib import Path

SCHEDULER = Path("/proc/thread-self/schedstat")

_queued_by_children = 0.0


def queued() -> float:
    """The seconds for which this thread was ready to run, and had no processor."""
    return int(SCHEDULER.read_bytes().split()[1]) / 1e9 if SCHEDULER.exists() else 0.0


def discount(seconds: float) -> None:
    """Leave out the time that a child process queued while this one waited for it."""
    global _queued_by_children
    _queued_by_children += seconds


def clock() -> float:
    while True:
        before, now = queued(), time.perf_counter()
        if queued() == before:  # Otherwise the thread lost its turn between the two readings.
            return now - before - _queued_by_children
