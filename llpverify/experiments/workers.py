"""Where trials run: in this process, on local cores through joblib, or on a Dask cluster."""

import os
import signal
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from threading import Thread
from typing import Any

import psutil
from threadpoolctl import threadpool_limits

from llpverify.errors import InputError

type Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Generator[tuple[int, Any]]]
"""Applies a function to items, and yields (index, result) as each one finishes."""

WAIT_SECONDS = 60
"""How long a Dask cluster may take to get its first worker."""

_DIED = (
    "a worker process died, perhaps for lack of memory or in a learner's compiled code. "
    "Run the same command again to resume, with fewer --jobs if memory is short"
)


def workers(jobs: int | None, scheduler: str | None) -> AbstractContextManager[Mapper]:
    """``jobs`` local processes (None is one a core), unless a scheduler's address is given."""
    if scheduler is not None:
        return _cluster(scheduler)
    return _this_process() if jobs == 1 else _cores(jobs or -1)


@contextmanager
def _this_process() -> Iterator[Mapper]:
    with threadpool_limits(1):
        yield lambda function, items: (_numbered(function, *pair) for pair in enumerate(items))


@contextmanager
def _cores(jobs: int) -> Iterator[Mapper]:
    from joblib import Parallel, delayed, parallel_config

    def run(function: Callable[[Any], Any], items: Sequence[Any]) -> Generator[tuple[int, Any]]:
        parallel = Parallel(jobs, return_as="generator_unordered", max_nbytes=None)
        try:
            yield from parallel(delayed(_numbered)(function, *pair) for pair in enumerate(items))
        except BrokenExecutor as error:
            raise ChildProcessError(_DIED) from error

    start = {"initializer": _serve, "initargs": (os.getpid(),)}
    config = parallel_config("loky", inner_max_num_threads=1, **start)
    with config, _this_process(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*adjusting the input task iterator")  # After Ctrl-C.
        yield run


def _numbered(function: Callable[[Any], Any], index: int, item: Any) -> tuple[int, Any]:
    return index, function(item)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def watch(first: int) -> None:
        # An orphan is adopted on POSIX, and on Windows its parent's number just ceases to exist.
        while os.getppid() == first and psutil.pid_exists(parent):
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, args=[os.getppid()], daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Mapper]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask: install llpverify[dask]") from None
    with Client(address, set_as_default=False) as client:
        try:
            client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except TimeoutError:
            raise TimeoutError(f"no worker joined {address} in {WAIT_SECONDS} seconds") from None
        yield partial(_on_cluster, client)


def _on_cluster(
    client: Any, function: Callable[[Any], Any], items: Sequence[Any]
) -> Generator[tuple[int, Any]]:
    """Dask gives the tasks of a lost worker to the others.

    joblib's Dask backend was tried here (1.6). If a task kills every worker that takes it, Dask
    gives the task up, but ``Parallel`` is never told and waits for ever.
    """
    from distributed import KilledWorker, as_completed

    # Dask would take lists and tuples apart to search them for tasks; a partial stays whole.
    calls = [partial(_numbered, function, *pair) for pair in enumerate(items)]
    try:
        futures = client.map(_invoke, calls, pure=False)
        for finished in as_completed(futures, loop=client.loop).batches():
            yield from client.gather(finished)
    except KilledWorker as error:
        raise ChildProcessError(_DIED) from error
    except CancelledError as error:
        raise ConnectionError("the connection to the Dask scheduler was lost") from error


def _invoke(call: Callable[[], Any]) -> Any:
    return call()
