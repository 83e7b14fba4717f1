"""The progress display of every command: on stderr, and only for work that lasts."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from threading import Timer

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

type Update = Callable[[float, float], None]

QUIET_SECONDS = 1.0
"""Work that ends sooner shows no bar."""

LINE_SECONDS = 10.0
"""The wait for the first plain line in a log. Later ones come up to six times as far apart."""


@contextmanager
def progress(description: str) -> Iterator[Update]:
    """Yield ``update(done, total)``, which shows a bar, or plain lines where there is no terminal.

    The first call marks the start, so work that was done earlier does not count towards the speed.
    """
    console, status = Console(stderr=True), _Status()
    with (_bar if console.is_interactive else _lines)(console, description, status) as update:
        yield update


class _Status:
    """The share that is done, and the time left at the mean speed since the first update."""

    def __init__(self) -> None:
        self._first: tuple[float, float] | None = None

    def text(self, done: float, total: float) -> str:
        now = time.monotonic()
        started, done_before = self._first = self._first or (now, done)
        share = f"{int(100 * done / total) if total else 100}%"
        # The first hundredth of the work includes start-up, and predicts little for a minute.
        if done - done_before <= (total / 100 if now - started < 60 else 0):
            return share
        left = (now - started) * max(total - done, 0) / (done - done_before)
        return f"{share}, {timedelta(seconds=round(left))} left"


@contextmanager
def _bar(console: Console, description: str, status: _Status) -> Iterator[Update]:
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[status]}"),
        console=console,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
    )
    task = bar.add_task(description, total=None, status="")
    timer = Timer(QUIET_SECONDS, bar.start)
    timer.start()
    try:
        yield lambda done, total: bar.update(
            task, completed=done, total=total, status=status.text(done, total)
        )
    finally:
        timer.cancel()
        timer.join()
        bar.stop()


@contextmanager
def _lines(console: Console, description: str, status: _Status) -> Iterator[Update]:
    started = time.monotonic()
    due = LINE_SECONDS

    def update(done: float, total: float) -> None:
        nonlocal due
        text, elapsed = status.text(done, total), time.monotonic() - started
        if elapsed >= due:
            due = elapsed + min(elapsed, 6 * LINE_SECONDS)
            console.out(f"{description}: {text}", highlight=False)

    yield update
