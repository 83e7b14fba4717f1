"""A run: the chosen claims on several workers, the ordinary range of every claim first."""

import platform
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Any

from joblib import cpu_count
from threadpoolctl import threadpool_limits

from llpverify.engine import tasks
from llpverify.engine.catalogue import Names, arrange, as_list, declared_in, flat
from llpverify.engine.declaration import Case, Claim
from llpverify.engine.replay import call, command
from llpverify.engine.results import Result, Run
from llpverify.engine.settings import Settings
from llpverify.errors import InputError
from llpverify.workers.pool import Loss, Pool

type Progress = Callable[[float, float], None]

PACKAGES = ("llpverify", "numpy", "scipy", "hypothesis", "sympy", "python-flint")


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped ``verify``. Its ``run`` has the verdicts so far."""

    def __init__(self, run: Run) -> None:
        super().__init__()
        self.run = run


class Execution:
    """One run while it lasts. ``results`` always has the latest word on every claim."""

    def __init__(
        self,
        names: Names,
        settings: Settings,
        replay: Case | None = None,
        progress: Progress = lambda done, total: None,
    ) -> None:
        names = as_list(names)
        has_objects = any(isinstance(name, Claim) for name in names)
        ours = {id(c): c.id for c in flat(settings.suite.claims())} if has_objects else {}
        self.names = [ours.get(id(name), name) for name in names]
        self.own = {name.id: name for name in self.names if isinstance(name, Claim)}
        self.settings, self.replay, self.progress = settings, replay, progress
        self.survey = tasks.Survey({}, ())
        self.results: dict[str, Result] = {}
        self.ordinary: dict[str, Result] = {}  # The claims that passed the ordinary range.
        self.pool: Pool | None = None
        self.done = self.total = 0

    def run(self, jobs: int | None) -> Run:
        started = time.perf_counter()
        try:
            with ExitStack() as stack:
                self._prepare(stack, min(jobs or sys.maxsize, cpu_count()))
                self._decide_all()
        except KeyboardInterrupt:
            raise Interrupted(replace(self._found(started), interrupted=True)) from None
        return self._found(started)

    def _prepare(self, stack: ExitStack, size: int) -> None:
        """Start the workers if they are needed. Our own process never imports a user's module."""
        settings = self.settings
        is_foreign = settings.implementation or settings.claims
        if is_foreign or min(size, len(flat(arrange(settings.suite, self.names)))) > 1:
            homes = {getattr(c.check or c.proof, "__module__", "") for c in self.own.values()}
            by_value = [sys.modules[name] for name in homes if name in sys.modules]
            self.pool = Pool(size, partial(tasks.time_limit, settings), by_value)
            stack.enter_context(self.pool)
        else:  # One BLAS thread, as in a worker.
            stack.enter_context(threadpool_limits(1))
        task = partial(tasks.survey, self.names, settings)
        ((_, found),) = self._perform({"": task}) if is_foreign else [("", task())]
        if isinstance(found, Loss):
            found = tasks.failed_import(self.names, found, settings)
        self.survey = found
        self.results = {r.id: r for results in found.topics.values() for r in results}

    def _decide_all(self) -> None:
        if "import" in self.results and self.results["import"].counterexample:
            return
        if self.replay is not None and len(self.results) != 1:
            chosen = len(self.results)
            raise InputError(f"a replay needs the id of one claim, but {chosen} are chosen")
        settings = self.settings
        waiting = [id for id, result in self.results.items() if not result.finished]
        has_two_parts = settings.implementation and settings.range == "all" and self.replay is None
        self.total = len(waiting) * (2 if has_two_parts else 1)
        self.progress(0, self.total)
        if has_two_parts:
            self._decide(waiting, replace(settings, range="ordinary"))
            waiting = [id for id in waiting if id in self.ordinary]
            self.done = self.total - len(waiting)
        self._decide(waiting, settings)

    def _decide(self, ids: list[str], settings: Settings) -> None:
        """Run these claims on the range of ``settings``, which may be only a part of the run's.

        Once a function hangs, the later claims that use it are not run, as each might wait as long.
        """
        before = dict(self.results)
        pending: dict[str, Callable[[], Result]] = {
            id: partial(
                tasks.decide, self.own.get(id, id), settings, self.replay, self.ordinary.get(id)
            )
            for id in ids
        }
        dropped = set[str]()
        for id, found in self._perform(pending):
            if id in dropped:
                continue
            if isinstance(found, Loss):
                function = found.doing.function if found.hung else ""
                for later in ids[ids.index(id) + 1 :]:
                    if function in before[later].uses:
                        dropped.add(later)
                        pending.pop(later, None)
                        self.ordinary.pop(later, None)
                        reason = f"{before[later].reason[:-1]}: {function} hung in {id}."
                        self.results[later] = replace(before[later], reason=reason)
                found = tasks.lost(before[id], found, settings)
            elif settings != self.settings and found.as_expected:
                self.ordinary[id] = found
                reason = found.reason or "The extremes were not run."
                found = replace(found, finished=False, reason=reason)
            self.results[id] = self._with_replay(found)
            self.done += 1
            self.progress(self.done, self.total)

    def _perform(self, pending: dict[str, Callable[[], Any]]) -> Iterator[tuple[str, Any]]:
        if self.pool:
            return self.pool.run(pending)
        return ((name, task()) for name, task in pending.items())

    def _with_replay(self, result: Result) -> Result:
        """A claim that was given as an object is replayed from its file, or else from Python."""
        claim, example = self.own.get(result.id), result.counterexample
        if claim is None or example is None:
            return result
        home = getattr(claim.check or claim.proof, "__globals__", {})
        if "__file__" in home and any(claim is other for other in declared_in(home)):
            from_file = replace(self.settings, claims=home["__file__"])
            line = command(claim.id, from_file, example.parameters)
        else:
            line = call(
                getattr(claim.check or claim.proof, "__name__", ""),
                self.settings,
                example.parameters,
            )
        return replace(result, counterexample=replace(example, replay=line))

    def _found(self, started: float) -> Run:
        topics = {t: [self.results[r.id] for r in rs] for t, rs in self.survey.topics.items()}
        packages = (*PACKAGES, *self.settings.suite.packages)
        versions = {"python": platform.python_version()} | {p: version(p) for p in packages}
        seconds = time.perf_counter() - started
        return Run(self.settings, topics, versions, seconds, self.survey.functions)
