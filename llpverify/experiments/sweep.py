"""The one runner behind ``reproduce``, ``scaling`` and ``compare``."""

import random
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from uuid import uuid4

from llpverify.experiments.fingerprint import own_code
from llpverify.experiments.store import Store
from llpverify.experiments.trials import SweepTrial, TrialResult, run_together
from llpverify.experiments.workers import Mapper, workers
from llpverify.files import AnyPath


@dataclass(frozen=True)
class Runner:
    """Where trials run and where they are kept. Nothing here changes a result.

    Parameters
    ----------
    folder : path, optional
        Finished trials are kept here, and a later run takes them from here.
    jobs : int or None, default=1
        The number of processes; None is one a core.
    scheduler : str, optional
        The address of a Dask cluster to use instead.
    progress : callable, optional
        Called as ``progress(done, total)`` with the work that was not already kept.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from llpverify.experiments.scaling import Point, bags_needed
    >>> with TemporaryDirectory() as folder:
    ...     easy, runner = Point(error=0.2, dim=2), Runner(folder)
    ...     first = bags_needed("algorithm3", easy, runner=runner)
    ...     first == bags_needed("algorithm3", easy, runner=runner)  # No trial runs again.
    True
    """

    folder: AnyPath | None = None
    jobs: int | None = 1
    scheduler: str | None = None
    progress: Callable[[float, float], None] = lambda done, total: None

    @contextmanager
    def start(self) -> Iterator[Sweep]:
        """A sweep that can be given trials in several rounds."""
        store = None if self.folder is None else Store(Path(self.folder))
        with workers(self.jobs, self.scheduler) as mapper:
            yield Sweep(store, mapper, self.progress)

    def run(self, trials: Iterable[SweepTrial]) -> dict[SweepTrial, TrialResult]:
        """The result of each trial, in the order given."""
        with self.start() as sweep:
            sweep.run(trials)
        return sweep.results


SERIAL = Runner()
"""In this process, with nothing kept."""


class Sweep:
    """``results`` holds every trial asked for so far, failed ones included."""

    def __init__(
        self, store: Store | None, mapper: Mapper, progress: Callable[[float, float], None]
    ) -> None:
        self.results: dict[SweepTrial, TrialResult] = {}
        self._store, self._map, self._progress = store, mapper, progress
        self._work = partial(run_together, code=own_code(), sweep=uuid4().hex)
        self._done = 0.0

    def run(self, trials: Iterable[SweepTrial], later: float = 0.0) -> None:
        """Run the trials that are new. ``later`` is the cost that further rounds may bring."""
        new = [trial for trial in dict.fromkeys(trials) if trial not in self.results]
        found = {trial: kept for trial in new if self._store and (kept := self._store.get(trial))}
        groups = _by_data_set(trial for trial in new if trial not in found)
        if groups:
            total = self._done + sum(trial.cost for group in groups for trial in group) + later
            self._progress(self._done, total)
            with closing(self._map(self._work, groups)) as answers:
                for index, (results, imports) in answers:
                    _warn_of_edits(imports)
                    finished = list(zip(groups[index], results, strict=True))
                    if self._store:
                        self._store.add(finished, imports)
                    found.update(finished)
                    self._done += sum(trial.cost for trial in groups[index])
                    self._progress(self._done, total)
        self.results.update((trial, found[trial]) for trial in new)


def _warn_of_edits(imports: dict[str, str | None]) -> None:
    for name in (name for name, code in imports.items() if code is None):
        warnings.warn(
            f"the module {name} may have changed since it was imported, so these trials may be "
            "of its old text, and they are not kept. Restart Python and run the sweep again",
            stacklevel=1,
        )


def _by_data_set(trials: Iterable[SweepTrial]) -> list[list[SweepTrial]]:
    """Each data set is drawn once. In a shuffled order, the speed so far predicts the time left."""
    groups = defaultdict(list)
    for trial in trials:
        groups[trial.source, trial.repeat, trial.seed].append(trial)
    return random.Random(0).sample(list(groups.values()), len(groups))
