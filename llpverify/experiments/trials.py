"""One trial: a learner gets a data set, and is timed and scored."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, Protocol
from uuid import uuid4

from numpy.random import Generator

from llpverify.errors import InputError
from llpverify.experiments.adapters import IMPORT_SECONDS, Train, TrainingData
from llpverify.experiments.fingerprint import imported_code, own_code
from llpverify.experiments.fitted import Fitted
from llpverify.experiments.learners import Learner
from llpverify.threads import one_blas_thread
from llpverify.workers.activity import IMPORT, calling, examining
from llpverify.workers.clock import clock, yardstick

TIMEOUT = 600.0
"""The seconds that a user's learner may take unless told otherwise. Ours have no limit."""

_THEIRS, _OURS = "your learner", "the learner"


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
    """The scores and the learner's own time, or else the reason why the trial failed."""

    scores: dict[str, float]
    seconds: float = math.nan
    failure: str = ""


class Answer(NamedTuple):
    """The results of trials that ran together, and the ``imported_code`` of their process."""

    results: list[TrialResult]
    imports: dict[str, str | None]


@dataclass(frozen=True)
class Job:
    """What the trials of one sweep share. See ``Runner`` and ``run_trial``."""

    timeout: float | None = None
    timed: float = 0.0
    code: str = field(default_factory=own_code)
    id: str = field(default_factory=lambda: uuid4().hex)

    def limit(self, function: str) -> float:
        """The seconds for a step of ``run``."""
        limits = {_THEIRS: self.timeout or TIMEOUT, _OURS: self.timeout, IMPORT: IMPORT_SECONDS}
        return limits.get(function) or math.inf

    def run(self, trials: Sequence[SweepTrial], known: Mapping[int, TrialResult]) -> Answer:
        """Run trials that share a data set, but for those at the ``known`` places."""
        if own_code() != self.code:
            raise InputError(
                "a worker has another version of llpverify or of its libraries than the sweep "
                "started with. Install the same ones, and run it again"
            )
        source, _, repeat, seed = trials[0]
        with one_blas_thread():
            data = source.draw(repeat, seed)
        results = [
            known.get(place) or self._trial(place, trial, data)
            for place, trial in enumerate(trials)
        ]
        return Answer(results, imported_code() if any(t.learner.code for t in trials) else {})

    def _trial(self, place: int, trial: SweepTrial, data: TrialData) -> TrialResult:
        examining(str(place))
        learner, loaded = trial.learner, _learners_of(self.id)
        if is_first := learner.name not in loaded:
            with calling(IMPORT):
                loaded[learner.name] = learner.load()
        who, twice = _OURS if learner.code == "" else _THEIRS, trial.repeat < learner.twice
        with one_blas_thread():
            return run_trial(loaded[learner.name], data, self.timed, is_first, who, twice)


@lru_cache(maxsize=4)
def _learners_of(job: str) -> dict[str, Train]:
    return {}


def run_trial(
    train: Train,
    data: TrialData,
    timed: float = 0.0,
    is_first: bool = False,
    who: str = _THEIRS,
    twice: bool = False,
) -> TrialResult:
    """Fit and score, and if ``twice`` do so again with other random numbers.

    For ``timed`` seconds the yardstick and the fit then take turns. Noise only adds, so the best
    time of each is kept. A fit that ``is_first`` in its process may compile, and is redone.
    """

    def fit(stream: str = "learner") -> tuple[Fitted, float]:
        with calling(who):
            rng = data.generator(stream)
            started = clock() - data.drawing_seconds
            return train(data, rng), clock() - data.drawing_seconds - started

    def score(fitted: Fitted, suffix: str = "") -> dict[str, float]:
        with calling(who):
            return {name + suffix: float(value) for name, value in data.score(fitted).items()}

    try:
        fitted, seconds = fit()
        scores = score(fitted)
        if timed:
            seconds = fit()[1] if is_first else seconds
            end, scores["yardstick"] = clock() + timed, yardstick()
            while clock() < end:
                seconds = min(seconds, fit()[1]) if seconds < timed else seconds
                scores["yardstick"] = min(scores["yardstick"], yardstick())
        if twice:
            scores |= score(fit("learner again")[0], "_again")
    except (Exception, SystemExit) as error:
        return TrialResult({}, failure=f"{type(error).__name__}: {error}")
    return TrialResult(scores, seconds)
