"""One trial: a learner gets a data set, and is timed and scored."""

import math
import time
from collections.abc import Sequence
from functools import lru_cache
from threading import RLock
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr
from threadpoolctl import threadpool_limits

from llpverify.experiments.cells import Cell, DataSet
from llpverify.experiments.fingerprint import own_code
from llpverify.experiments.learners import Learn, Learner
from llpverify.problems import Halfspace
from llpverify.problems.arrays import finite
from llpverify.scoring import exact_error

_ONE_AT_A_TIME = RLock()
"""A Dask worker may have threads, but learners need not be thread-safe, and they are timed."""


class Trial(NamedTuple):
    """Trials that differ only in the learner see the same data set."""

    cell: Cell
    learner: Learner
    repeat: int = 0
    seed: int = 0

    @property
    def cost(self) -> float:
        """Roughly proportional to the running time."""
        values, effort = self.cell.m * self.cell.q * (self.cell.d + 10), self.learner.effort
        return values + 5e4 + effort * (values + 2e5)


class Outcome(NamedTuple):
    """The exact error and the test accuracy, by the rule of ``Cell.up_to_flip``.

    ``signed_error`` is that of the halfspace as it was returned. ``seconds`` is the learner's own
    wall time. A trial that failed has only ``failure``.
    """

    error: float = math.nan
    accuracy: float = math.nan
    signed_error: float = math.nan
    seconds: float = math.nan
    failure: str = ""


def run_together(trials: Sequence[Trial], code: str, sweep: str) -> list[Outcome]:
    """Run trials that share a data set, provided that this process has the caller's ``code``."""
    if own_code() != code:
        raise ValueError(
            "a worker has another version of llpverify or of its libraries than the sweep "
            "started with. Install the same ones, restart any Dask workers, and run it again"
        )
    data = DataSet(trials[0].cell, trials[0].repeat, trials[0].seed)
    with _ONE_AT_A_TIME:
        return [_run(_loaded(trial.learner, sweep), data) for trial in trials]


def _loaded(learner: Learner, sweep: str) -> Learn:
    """Load once in each sweep and process. That may bring in a BLAS, which gets one thread."""
    loaded = _learners_of(sweep)
    if learner.name not in loaded:
        learn = learner.load()
        threadpool_limits(1)
        loaded[learner.name] = learn
    return loaded[learner.name]


@lru_cache(maxsize=4)
def _learners_of(sweep: str) -> dict[str, Learn]:
    return {}


def _run(learn: Learn, data: DataSet) -> Outcome:
    try:
        problem, rng = data.problem, data.generator("learner")
        started = time.perf_counter() - data.drawing_seconds
        normal, offset = learn(data, rng)
        seconds = time.perf_counter() - data.drawing_seconds - started
        if np.shape(normal) != (problem.dim,):
            raise ValueError(f"the normal has shape {np.shape(normal)}, not ({problem.dim},)")
        learned = Halfspace(finite("the normal", normal), finite("the offset", offset).item())
        return _score(learned, data)._replace(seconds=seconds)
    except (Exception, SystemExit) as error:
        return Outcome(failure=f"{type(error).__name__}: {error}")


def _score(learned: Halfspace, data: DataSet) -> Outcome:
    problem, rows = data.problem, data.test_rows
    if learned.normal.any():
        error = exact_error(problem, learned)
    else:
        error = float(ndtr(problem.ell if learned.offset > 0 else -problem.ell))
    right = int(np.count_nonzero(learned.labels(rows) == problem.target.labels(rows)))
    if data.cell.up_to_flip:
        return Outcome(min(error, 1 - error), max(right, len(rows) - right) / len(rows), error)
    return Outcome(error, right / len(rows), error)
