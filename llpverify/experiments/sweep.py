"""The one runner behind ``reproduce`` and ``scaling``."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from uuid import uuid4

from llpverify.experiments.fingerprint import own_code
from llpverify.experiments.store import Store
from llpverify.experiments.trials import Outcome, Trial, run_together
from llpverify.experiments.workers import Mapper, workers
from llpverify.files import AnyPath


@dataclass(frozen=True)
class Runner:
    """How to run trials. Nothing here changes a result.

    Finished trials are kept in ``folder`` and taken from there. They run in ``jobs`` processes
    (None is one a core), or on the Dask cluster at ``scheduler``. ``progress(done, total)`` is
    told of the work that was not already kept.
    """

    folder: AnyPath | None = None
    jobs: int | None = 1
    scheduler: str | None = None
    progress: Callable[[float, float], None] = lambda done, total: None

    @contextmanager
    def start(self) -> Iterator["Sweep"]:
        """A sweep that can be given trials in several rounds."""
        store = None if self.folder is None else Store(Path(self.folder))
        with workers(self.jobs, self.scheduler) as mapper:
            yield Sweep(store, mapper, self.progress)

    def run(self, trials: Iterable[Trial]) -> dict[Trial, Outcome]:
        """The outcome of each trial, in the order given."""
        with self.start() as sweep:
            sweep.run(trials)
        return sweep.outcomes


SERIAL = Runner()
"""In this process, with nothing kept."""


class Sweep:
    """``outcomes`` holds every trial asked for so far, failed ones included."""

    def __init__(
        self, store: Store | None, mapper: Mapper, progress: Callable[[float, float], None]
    ) -> None:
        self.outcomes: dict[Trial, Outcome] = {}
        self._store, self._map, self._progress = store, mapper, progress
        self._work = partial(run_together, code=own_code(), sweep=uuid4().hex)
        self._done = 0.0

    def run(self, trials: Iterable[Trial], later: float = 0.0) -> None:
        """Run the trials that are new. ``later`` is the cost that further rounds may bring."""
        new = [trial for trial in dict.fromkeys(trials) if trial not in self.outcomes]
        found = {trial: kept for trial in new if self._store and (kept := self._store.get(trial))}
        groups = _by_data_set(trial for trial in new if trial not in found)
        if groups:
            total = self._done + sum(trial.cost for group in groups for trial in group) + later
            self._progress(self._done, total)
            with closing(self._map(self._work, groups)) as results:
                for index, outcomes in results:
                    finished = list(zip(groups[index], outcomes, strict=True))
                    if self._store:
                        self._store.add(finished)
                    found.update(finished)
                    self._done += sum(trial.cost for trial in groups[index])
                    self._progress(self._done, total)
        self.outcomes.update((trial, found[trial]) for trial in new)


def _by_data_set(trials: Iterable[Trial]) -> list[list[Trial]]:
    """Each data set is drawn once. In a shuffled order, the speed so far predicts the time left."""
    groups = defaultdict(list)
    for trial in trials:
        groups[trial.cell, trial.repeat, trial.seed].append(trial)
    return random.Random(0).sample(list(groups.values()), len(groups))
