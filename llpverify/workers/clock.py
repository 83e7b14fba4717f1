"""A clock that a busy machine does not advance and sleep does, and a yardstick for its readings.

Wall time counts other programs' turns on the processor, and CPU time misses a slowdown by
waiting. This is wall time less the time spent in the queue for a processor, which Linux reports.
Elsewhere it is plain wall time.
"""

import time
from pathlib import Path


def queued(task: int | str = "thread-self") -> float:
    """The seconds for which this thread, or a process's first, was ready and had no processor."""
    try:
        return int(Path(f"/proc/{task}/schedstat").read_bytes().split()[1]) / 1e9
    except OSError:
        return 0.0


def clock() -> float:
    while True:
        before, now = queued(), time.perf_counter()
        if queued() == before:  # Otherwise the thread lost its turn between the two readings.
            return now - before


def yardstick() -> float:
    """The seconds that a fixed mix of Python, NumPy and BLAS takes here and now, at best of three.

    Saved times are multiples of this, so the work must never change.
    """
    import numpy as np

    rows, readings = np.sin(np.arange(32_000.0) ** 2).reshape(2000, 16), []
    for _ in range(3):
        started = clock()
        for step in range(16):
            weights = np.exp(-np.abs(rows[:, step]))
            np.linalg.solve((rows.T * weights) @ rows, np.sort(weights) @ rows)
            sum(number % 7 for number in range(1000))
        readings.append(clock() - started)
    return min(readings)
