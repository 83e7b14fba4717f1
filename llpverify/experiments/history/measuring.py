"""Trials of one learner at any commit: each commit in a worker of its own, each trial kept."""

import json
import os
import platform
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from llpverify.errors import InputError
from llpverify.experiments.compare.scenarios import Scenario
from llpverify.experiments.fingerprint import digest, installed_code, own_code
from llpverify.experiments.history import inside
from llpverify.experiments.history.git import Commit, Repository
from llpverify.experiments.trials import Job
from llpverify.workers.pool import Loss, Pool

FORMAT = 1
FILE_NAME = "history-trials.jsonl"

LIVE_COMMITS = 3
"""Bisection compares one commit with two others."""

type Task = Callable[..., Any]


class Gap(Exception):
    """``Gap(commit, reason)``: the learner cannot be measured there."""


@dataclass(eq=False)
class Bench:
    """``learner`` is SOURCE:NAME from the current folder. ``tick`` is called after each trial."""

    repository: Repository
    learner: str
    out: Path
    seed: int
    jobs: int
    timeout: float
    tick: Callable[[], None] = lambda: None
    reused: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._live: dict[Commit, tuple[inside.Place, Pool, ExitStack]] = {}
        self._folder = Path.cwd().resolve().relative_to(self.repository.root)
        self._context = f"{own_code()} {installed_code()} {platform.node()} {self._folder}"
        self._kept: dict[str, Any] = {}
        with suppress(FileNotFoundError):
            for line in (self.out / FILE_NAME).read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # A damaged line costs its own trial.
                    version, key, value = json.loads(line)
                    self._kept |= {key: value} if version == FORMAT else {}
        self._earlier = set(self._kept)

    def refusals(self, commit: Commit, cells: list[Scenario]) -> list[str]:
        """Why the commit's learner does not apply to each cell, or ""."""
        task = inside.refusals, cells, self.seed
        key = self._key([commit], "refusals", *(cell.key for cell in cells))
        if key not in self._kept:
            self._keep(key, dict(self._run(commit, {key: task}))[key])
        return list(self._kept[key])

    def trials(self, task: Task, commit: Commit, cell: Scenario, count: int) -> list[Any]:
        """The task's values on a cell's first ``count`` data sets."""
        keys = self._keys([commit], task, cell, count)
        new = {key: (task, cell, n, self.seed) for n, key in enumerate(keys)}
        for key, value in self._run(commit, {k: new[k] for k in keys if k not in self._kept}):
            self._keep(key, value)
        return [self._kept[key] for key in keys]

    def times(self, old: Commit, new: Commit, cell: Scenario, count: int) -> list[Any]:
        """Pairs of ``inside.seconds``. The commits take turns, so a busy spell slows both."""
        keys = self._keys([old, new], inside.seconds, cell, count)
        for repeat, key in enumerate(keys):
            if key not in self._kept:
                task, turn = {key: (inside.seconds, cell, repeat, self.seed)}, (-1) ** repeat
                pair = [dict(self._run(commit, task))[key] for commit in (old, new)[::turn]]
                self._keep(key, pair[::turn])
        return [self._kept[key] for key in keys]

    def close(self) -> None:
        while self._live:
            self._live.popitem()[1][2].close()

    def _keys(self, commits: list[Commit], task: Task, cell: Scenario, count: int) -> list[str]:
        stem = self._key(commits, task.__name__, cell.key)
        keys = [f"{stem} {repeat}" for repeat in range(count)]
        self.reused |= self._earlier.intersection(keys)
        return keys

    def _key(self, commits: list[Commit], *what: str) -> str:
        code = [f"{commit.hash} {_variables(self.repository, commit)}" for commit in commits]
        return digest([ascii([self._context, self.learner, self.seed, code, what]).encode()])

    def _keep(self, key: str, value: Any) -> None:
        self._kept[key] = value
        with (self.out / FILE_NAME).open("a") as file:  # The break closes a line that was cut off.
            file.write("\n" + json.dumps([FORMAT, key, value]))

    def _run(self, commit: Commit, tasks: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        if not tasks:
            return
        place, pool, owned = self._live.pop(commit) if commit in self._live else self._open(commit)
        with ExitStack() as unless_done:
            unless_done.push(owned)
            calls: dict[str, Callable[[], Any]] = {
                key: partial(inside.attempt, place, *task) for key, task in tasks.items()
            }
            for key, value in pool.run(calls):
                if isinstance(value, Loss | str):
                    raise Gap(commit, f"it {value.what}" if isinstance(value, Loss) else value)
                yield key, value
                self.tick()
            unless_done.pop_all()
        self._live[commit] = place, pool, owned

    def _open(self, commit: Commit) -> tuple[inside.Place, Pool, ExitStack]:
        source = self.learner.rpartition(":")[0]
        name = Path(source).stem if source.endswith(".py") else source.partition(".")[0]
        if all(Path(path).stem != name for path in self.repository.paths(commit)):
            raise Gap(commit, f"the commit has no {source}")  # Known without starting a worker.
        if len(self._live) == LIVE_COMMITS:
            self._live.pop(next(iter(self._live)))[2].close()
        with ExitStack() as owned:
            scratch = TemporaryDirectory(prefix="llpverify-", ignore_cleanup_errors=True)
            export = Path(owned.enter_context(scratch)).resolve() / self.repository.root.name
            (export / self._folder).mkdir(parents=True)
            self.repository.export(commit.hash, export)
            pool = owned.enter_context(Pool(self.jobs, Job(self.timeout).limit))
            place = inside.Place(self.learner, self.repository.root, export, self._folder)
            return place, pool, owned.pop_all()


@cache
def _variables(repository: Repository, commit: Commit) -> list[tuple[str, str]]:
    """The environment variables that the commit's code names, since they may be its settings."""
    patterns = [f"-e{quote}{name}{quote}" for name in os.environ for quote in "'\""]
    with suppress(InputError):  # git grep fails if it finds none.
        found = repository.git("grep", "-ohF", *patterns, commit.hash, "--", "*.py")
        return sorted(item for item in os.environ.items() if item[0] in found)
    return []
