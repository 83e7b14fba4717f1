"""One trial: a learner gets a data set, and is timed and scored."""

import math
import time
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from functools import lru_cache
from threading import RLock
from typing import NamedTuple, Protocol

from numpy.random import Generator

from llpverify.errors import InputError
from llpverify.experiments.adapters import Train, TrainingData
from llpverify.experiments.fingerprint import own_code
from llpverify.experiments.fitted import Fitted
from llpverify.experiments.learners import Learner
from llpverify.experiments.user_modules import USER_MODULES
from llpverify.threads import one_blas_thread

_ONE_AT_A_TIME = RLock()
"""A Dask worker may have threads, but learners need not be thread-safe, and they are timed."""


class TrialData(TrainingData, Protocol):
    """A data set, with the truth that scores a learner's answer."""

    @property
    def drawing_seconds(self) -> float:
        """The time spent so far on drawing bags at first use, which is not the learner's."""

    def generator(self, purpose: str) -> Generator:
        """A random stream that depends only on the data set and the purpose."""

    def score(self, fitted: Fitted) -> Mapping[str, float]: ...


class DataSource(Protocol):
    """A recipe for data sets. It is hashable, and small enough to send to a worker."""

    @property
    def key(self) -> str:
        """Text that differs whenever the data sets do."""

    @property
    def values(self) -> float:
        """Roughly the rows times the features."""

    def draw(self, repeat: int, seed: int) -> TrialData: ...


class SweepTrial(NamedTuple):
    """Trials that differ only in the learner see the same data set."""

    source: DataSource
    learner: Learner
    repeat: int = 0
    seed: int = 0

    @property
    def cost(self) -> float:
        """Roughly proportional to the running time."""
        values = self.source.values
        return values + 5e4 + self.learner.effort * (values + 2e5)


class TrialResult(NamedTuple):
    """The scores and the learner's own wall time, or else the reason why the trial failed."""

    scores: dict[str, float]
    seconds: float = math.nan
    failure: str = ""


def run_together(
    trials: Sequence[SweepTrial], code: str, sweep: str
) -> tuple[list[TrialResult], dict[str, str | None]]:
    """Run trials that share a data set, provided that this process has the caller's ``code``.

    Also returns the digests of the modules that a user's learner may have used.
    """
    if own_code() != code:
        raise InputError(
            "a worker has another version of llpverify or of its libraries than the sweep "
            "started with. Install the same ones, restart any Dask workers, and run it again"
        )
    source, _, repeat, seed = trials[0]
    is_watched = any(trial.learner.code for trial in trials)
    with _ONE_AT_A_TIME:
        learners = [_loaded(trial.learner, sweep) for trial in trials]
        with one_blas_thread(), USER_MODULES.watching() if is_watched else nullcontext():
            data = source.draw(repeat, seed)
            results = [_run(train, data) for train in learners]
        return results, USER_MODULES.digests() if is_watched else {}


def _loaded(learner: Learner, sweep: str) -> Train:
    """Load a learner once in each sweep and process."""
    loaded = _learners_of(sweep)
    if learner.name not in loaded:
        loaded[learner.name] = learner.load()
    return loaded[learner.name]


@lru_cache(maxsize=4)
def _learners_of(sweep: str) -> dict[str, Train]:
    return {}


def _run(train: Train, data: TrialData) -> TrialResult:
    try:
        rng = data.generator("learner")
        started = time.perf_counter() - data.drawing_seconds
        fitted = train(data, rng)
        seconds = time.perf_counter() - data.drawing_seconds - started
        scores = {name: float(value) for name, value in data.score(fitted).items()}
    except (Exception, SystemExit) as error:
        return TrialResult({}, failure=f"{type(error).__name__}: {error}")
    return TrialResult(scores, seconds)
