"""The one runner behind ``reproduce``, ``scaling`` and ``compare``."""

import logging
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from llpverify.errors import InputError
from llpverify.experiments.store import Store
from llpverify.experiments.trials import Job, SweepTrial, TrialResult
from llpverify.experiments.workers import Answers, Groups, workers
from llpverify.files import AnyPath

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Runner:
    """Where trials run and where they are kept.

    Finished trials are kept in ``folder``, and a later run takes them from there. ``jobs`` is the
    number of processes (None is one a core), unless ``scheduler`` is a Dask cluster's address.
    ``progress(done, total)`` hears of the work that was not already kept. A fit may take
    ``timeout`` seconds: by default 600 for a user's learner, and any time for ours.
    """

    folder: AnyPath | None = None
    jobs: int | None = 1
    scheduler: str | None = None
    progress: Callable[[float, float], None] = lambda done, total: None
    timeout: float | None = None

    @contextmanager
    def start(self, *, timed: float = 0.0) -> Iterator[Sweep]:
        """A sweep that can be given trials in several rounds. ``timed`` is as for ``run_trial``."""
        if self.timeout is not None and not self.timeout > 0:
            raise InputError(f"the timeout must be above 0 seconds, got {self.timeout}")
        store = None if self.folder is None else Store(Path(self.folder))
        with workers(Job(self.timeout, timed), self.jobs, self.scheduler) as run:
            yield (sweep := Sweep(store, run, self.progress))
        for place in sorted(sweep.edited):
            _log.warning(f"{place} changed during the run, which may have used its old text")
        if sweep.reused:
            _log.warning(
                f"Reused {sweep.reused} of {len(sweep.results)} trials from {self.folder}. After "
                "a change to a learner's data files or environment variables, use another folder"
            )

    def run(
        self, trials: Iterable[SweepTrial], *, timed: float = 0.0
    ) -> dict[SweepTrial, TrialResult]:
        """The result of each trial, in the order given."""
        with self.start(timed=timed) as sweep:
            sweep.run(trials)
        return sweep.results


SERIAL = Runner()
"""One trial at a time, with nothing kept."""


class Sweep:
    """``results`` holds every trial asked for so far, failed ones included."""

    def __init__(
        self,
        store: Store | None,
        run: Callable[[Groups], Answers],
        progress: Callable[[float, float], None],
    ) -> None:
        self.results: dict[SweepTrial, TrialResult] = {}
        self._store, self._run, self._progress = store, run, progress
        self._done, self.reused, self.edited = 0.0, 0, set[str]()

    def run(self, trials: Iterable[SweepTrial], later: float = 0.0) -> None:
        """Run the trials that are new. ``later`` is the cost that further rounds may bring."""
        new = [trial for trial in dict.fromkeys(trials) if trial not in self.results]
        found = {trial: kept for trial in new if self._store and (kept := self._store.get(trial))}
        groups = _by_data_set(trial for trial in new if trial not in found)
        self.reused += len(found)
        if groups:
            total = self._done + sum(trial.cost for group in groups for trial in group) + later
            self._progress(self._done, total)
            with closing(self._run(groups)) as answers:
                for index, (results, imports) in answers:
                    self.edited.update(place for place in imports if not imports[place])
                    finished = list(zip(groups[index], results, strict=True))
                    if self._store:
                        self._store.add(finished, imports)
                    found.update(finished)
                    self._done += sum(trial.cost for trial in groups[index])
                    self._progress(self._done, total)
        self.results.update((trial, found[trial]) for trial in new)


def _by_data_set(trials: Iterable[SweepTrial]) -> list[list[SweepTrial]]:
    """Each data set is drawn once. In a shuffled order, the speed so far predicts the time left."""
    groups = defaultdict(list)
    for trial in trials:
        groups[trial.source, trial.repeat, trial.seed].append(trial)
    return random.Random(0).sample(list(groups.values()), len(groups))
