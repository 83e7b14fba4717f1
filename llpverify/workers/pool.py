"""The parent's side: hand out tasks, time each worker, and replace one that is lost."""

import mmap
import os
import pickle
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Thread
from types import ModuleType
from typing import IO, Any, Self

from llpverify.workers import activity, guardian
from llpverify.workers.clock import queued
from llpverify.workers.packing import pack

POLL_SECONDS = 0.2
"""How often the workers are looked at."""

EXIT_SECONDS = 2.0
"""How long a worker may take to exit by itself at the end of a run."""

ONE_THREAD = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
"""With one BLAS thread, rounding is the same in every worker, and so are the results."""

SERVE = """
import pathlib, sys
sys.path[:] = sys.argv[2:]
from llpverify.workers.child import serve
serve(pathlib.Path(sys.argv[1]))
"""
"""The import path goes as arguments: PYTHONPATH would reach a user's own programs."""


@dataclass(frozen=True)
class Loss:
    """A worker ended or hung during a task. ``what`` is a phrase: "did not return in 30 s"."""

    what: str
    doing: activity.Activity
    hung: bool = False


class Pool:
    """Up to ``size`` workers, each started when it is first needed. Use it in a ``with`` block.

    ``limit`` gives the seconds that one step may take, from the name of the running function.
    What a task needs from the modules ``by_value`` is sent with it, since a worker may be unable
    to import them.
    """

    def __init__(
        self, size: int, limit: Callable[[str], float], by_value: Sequence[ModuleType] = ()
    ) -> None:
        self._limit, self._by_value = limit, by_value
        self._workers: list[_Worker | None] = [None] * size
        self._news: SimpleQueue[None] = SimpleQueue()

    def __enter__(self) -> Self:
        self._guardian = _python("-I", "-S", guardian.__file__)
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        try:
            if error is None:
                self._let_finish()
        finally:
            for slot in range(len(self._workers)):
                self._dismiss(slot)
            self._guardian.communicate()

    def run[T](self, tasks: dict[str, Callable[[], T]]) -> Iterator[tuple[str, T | Loss]]:
        """Empty ``tasks``, and yield each one's name and value. An exception in a task is raised.

        The caller may add or remove tasks meanwhile. The first worker takes from the front, and the
        others from the back. So early results come early, and slow late ones do not run last.
        """
        running: dict[int, tuple[str, _Worker]] = {}
        while tasks or running:
            for slot in range(len(self._workers)):
                if tasks and slot not in running:
                    name = next(reversed(tasks) if slot else iter(tasks))
                    worker = self._workers[slot] or self._hire(slot)
                    worker.send(pack(tasks.pop(name), self._by_value))
                    running[slot] = name, worker
            with suppress(Empty):
                self._news.get(timeout=POLL_SECONDS)
            for slot, (name, worker) in list(running.items()):
                if not worker.replies.empty():
                    value = worker.replies.get()
                    if isinstance(value, Exception):
                        raise value
                elif value := worker.loss(self._limit):
                    self._dismiss(slot)
                else:
                    continue
                del running[slot]
                yield name, value

    def _let_finish(self) -> None:
        """Give idle workers a moment to exit, so that a user's open files are saved."""
        processes = [worker.process for worker in self._workers if worker]
        for process in processes:
            _close(process.stdin)
        with suppress(subprocess.TimeoutExpired):
            for process in processes:
                process.wait(EXIT_SECONDS)

    def _hire(self, slot: int) -> _Worker:
        worker = self._workers[slot] = _Worker(self._news)
        _write(self._guardian.stdin, b"+%d\n" % worker.process.pid)
        return worker

    def _dismiss(self, slot: int) -> None:
        if worker := self._workers[slot]:
            worker.close()
            self._workers[slot] = None
            _write(self._guardian.stdin, b"-%d\n" % worker.process.pid)


class _Worker:
    def __init__(self, news: SimpleQueue[None]) -> None:
        self._owned = ExitStack()
        folder = TemporaryDirectory(prefix="llpverify-", ignore_cleanup_errors=True)
        record = Path(self._owned.enter_context(folder)) / "activity"
        record.write_bytes(bytes(activity.SIZE))
        self._file = self._owned.enter_context(record.open("r+b"))
        self._record = self._owned.enter_context(mmap.mmap(self._file.fileno(), activity.SIZE))
        self.process = _python(
            "-P", "-B", "-c", SERVE, str(record), *map(os.path.abspath, sys.path)
        )
        self.replies: SimpleQueue[Any] = SimpleQueue()
        self._step, self._seconds, self._wall, self._queued = -1, 0.0, 0.0, 0.0
        Thread(target=self._listen, args=[news], daemon=True).start()

    def send(self, task: bytes) -> None:
        self._step = -1
        _write(self.process.stdin, pickle.dumps(task))

    def loss(self, limit: Callable[[str], float]) -> Loss | None:
        """What went wrong, if the worker has ended or its step has taken too long."""
        code, doing = self.process.poll(), activity.read(self._record)
        if code is not None and not doing.step:
            raise ChildProcessError(f"a worker could not start: it {_ending(code)}")
        if code is not None:
            return Loss(_ending(code) + self._crash_site(doing.function), doing)
        if self._seconds_in(doing.step) > (most := limit(doing.function)):
            return Loss(f"did not return in {most:g} s", doing, hung=True)
        return None

    def close(self) -> None:
        guardian.end(self.process.pid)
        self.process.wait()
        _close(self.process.stdin)
        self._owned.close()

    def _seconds_in(self, step: int) -> float:
        """The time since this step was first seen, less the worker's wait for a processor."""
        wall, waited = time.monotonic(), queued(self.process.pid)
        if step != self._step:
            self._step, self._seconds, self._queued = step, 0.0, waited
        else:  # A long gap between two looks means that the parent was suspended.
            self._seconds += min(wall - self._wall, 5 * POLL_SECONDS)
        self._wall = wall
        return self._seconds - (waited - self._queued)

    def _crash_site(self, function: str) -> str:
        """The line at which the function crashed, from the stack that follows the activity."""
        self._file.seek(activity.SIZE)
        stack = self._file.read().decode(errors="replace")
        found = re.search(rf'File "(.*)", line (\d+) in {re.escape(function)}\s', stack)
        return f" ({Path(found[1]).name}, line {found[2]})" if found else ""

    def _listen(self, news: SimpleQueue[None]) -> None:
        assert self.process.stdout
        with self.process.stdout as replies, suppress(EOFError, pickle.UnpicklingError):
            while True:
                self.replies.put(pickle.load(replies))
                news.put(None)


def _python(*arguments: str) -> subprocess.Popen[bytes]:
    """Start this interpreter, out of the reach of the terminal's Ctrl-C."""
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | dict.fromkeys(ONE_THREAD, "1"),
        start_new_session=True,
    )


def _write(pipe: IO[bytes] | None, data: bytes) -> None:
    """A reader that has died is noticed by the next look at it."""
    assert pipe
    with suppress(OSError):
        pipe.write(data)
        pipe.flush()


def _close(pipe: IO[bytes] | None) -> None:
    assert pipe
    with suppress(OSError):
        pipe.close()


def _ending(code: int) -> str:
    if code < 0:
        names = {number.value: number.name for number in signal.Signals}
        hint = ", perhaps for lack of memory" if names.get(-code) == "SIGKILL" else ""
        return f"crashed the process with {names.get(-code, f'signal {-code}')}{hint}"
    return f"ended the process with exit code {code}"
