"""Where trials run: in this process, in local workers, or in workers on a Dask cluster."""

import operator
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from threading import Lock
from typing import Any

from joblib import cpu_count

from llpverify.errors import InputError
from llpverify.experiments.trials import Answer, Job, SweepTrial, TrialResult
from llpverify.workers.pool import Loss, Pool

type Groups = Sequence[Sequence[SweepTrial]]
type Answers = Generator[tuple[int, Answer]]
"""The place of each group of trials with its answer, as it finishes."""

WAIT_SECONDS = 60
"""How long a Dask cluster may take to get its first worker."""

_pools: dict[str, Pool] = {}
"""On a Dask worker, the pools of the last two sweeps."""

_ONE_AT_A_TIME = Lock()


@contextmanager
def workers(
    job: Job, jobs: int | None, scheduler: str | None
) -> Iterator[Callable[[Groups], Answers]]:
    """``jobs`` local processes (None is one a core), unless a scheduler's address is given."""
    if scheduler is not None:
        with _cluster(scheduler) as client:
            yield partial(_on_cluster, client, job)
        return

    def run(groups: Groups) -> Answers:
        has_file = any(trial.learner.code for group in groups for trial in group)
        if jobs == 1 and job.timeout is None and not has_file:
            return ((place, job.run(group, {})) for place, group in enumerate(groups))
        return _in_pool(pool, job, groups)

    with Pool(jobs or cpu_count(), job.limit) as pool:
        yield run


def _in_pool(pool: Pool, job: Job, groups: Groups) -> Answers:
    """A trial that crashes or hangs fails alone: its group runs again without it."""
    lost = [dict[int, TrialResult]() for _ in groups]
    tasks: dict[str, Callable[[], Answer]] = {
        str(place): partial(job.run, group, {}) for place, group in enumerate(groups)
    }
    for name, answer in pool.run(tasks):
        group, failed = groups[place := int(name)], lost[place]
        if isinstance(answer, Loss):
            culprits = [int(answer.doing.case)] if answer.doing.function else range(len(group))
            failure = f"{answer.doing.function or 'drawing the data'} {answer.what}"
            failure += "; --timeout sets that limit" * answer.hung
            failed.update({index: TrialResult({}, failure=failure) for index in culprits})
            if len(failed) < len(group):
                tasks[name] = partial(job.run, group, failed)
                continue
            answer = Answer([failed[index] for index in range(len(group))], {})
        yield place, answer


@contextmanager
def _cluster(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask: install llpverify[dask]") from None
    with Client(address, set_as_default=False) as client:
        try:
            client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except TimeoutError:
            raise TimeoutError(f"no worker joined {address} in {WAIT_SECONDS} seconds") from None
        yield client


def _on_cluster(client: Any, job: Job, groups: Groups) -> Answers:
    """Dask gives the tasks of a lost worker to the others."""
    from distributed import KilledWorker, as_completed

    # Dask would take lists and tuples apart to search them for tasks; a partial stays whole.
    calls = [partial(_on_dask_worker, job, *numbered) for numbered in enumerate(groups)]
    try:
        futures = client.map(operator.call, calls, pure=False)
        for finished in as_completed(futures, loop=client.loop).batches():
            yield from client.gather(finished)
    except KilledWorker as error:
        raise ChildProcessError("Dask workers keep dying. Run again to resume") from error
    except CancelledError as error:
        raise ConnectionError("the connection to the Dask scheduler was lost") from error


def _on_dask_worker(job: Job, place: int, group: Sequence[SweepTrial]) -> tuple[int, Answer]:
    """Each sweep gets a process of its own, which has its time limit and imports today's code."""
    with _ONE_AT_A_TIME:
        if job.id not in _pools:
            for old in list(_pools)[:-1]:
                _pools.pop(old).__exit__(None)
            _pools[job.id] = Pool(1, job.limit).__enter__()
        ((_, answer),) = _in_pool(_pools[job.id], job, [group])
        return place, answer
