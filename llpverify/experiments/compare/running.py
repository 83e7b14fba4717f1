"""Run every learner that applies in every cell."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from llpverify.arrays import whole
from llpverify.errors import InputError
from llpverify.experiments.compare.scenarios import DEFAULT_DATA, Scenario, make_scenarios
from llpverify.experiments.compare.split import METRICS
from llpverify.experiments.compare.summary import summarise
from llpverify.experiments.frames import provenance, trial_frame
from llpverify.experiments.learners import BUILT_IN, Learner, find_learners
from llpverify.experiments.limits import Workload
from llpverify.experiments.sweep import SERIAL, Runner
from llpverify.experiments.trials import SweepTrial
from llpverify.problems.labelled import LabelledRows

REPEATS = 5
MOST_TRIALS = 10**6

TIMING_SECONDS = 0.75
"""The time spent on timing each learner again. The fewer its trials, the more each one needs."""

SECOND_FITS = 40
"""About so many trials of a learner show how far its random numbers move its scores."""


@dataclass(frozen=True, eq=False)
class Scoreboard:
    """The result of ``compare``.

    ``settings`` has the arguments, the versions that ran, and under "skipped" why a learner that
    was named is missing from a cell. ``scores`` and ``summary`` are as in the CSV files.
    """

    settings: dict[str, Any]
    scores: pd.DataFrame

    @cached_property
    def summary(self) -> pd.DataFrame:
        return summarise(self.scores, self.settings["learners"])


def compare(
    learners: Sequence[Any] = ("all",),
    *,
    data: Sequence[str] = DEFAULT_DATA,
    bags: Sequence[str] = (),
    tables: Mapping[str, LabelledRows] | None = None,
    rows: int | None = None,
    repeats: int = REPEATS,
    seed: int = 0,
    runner: Runner = SERIAL,
    twice: bool = False,
) -> Scoreboard:
    """Score learners on the same data sets. Only ``supervised`` sees a training row's label.

    The arguments are the options of ``llpverify compare``. A learner may also be a function or an
    estimator, and ``data`` may name ``tables`` of your own. Bad input is refused before any runs.
    ``twice`` fits your learners, or else those named, again on some data sets, with other numbers.

    >>> found = compare(["mean-map"], data=["wine"], bags=["random:4"], repeats=2)
    >>> found.summary.metric.tolist()
    ['accuracy', 'auc', 'log_loss', 'seconds']
    """
    seed, rows = whole("seed", seed, 0), None if rows is None else whole("rows", rows, 1)
    scenarios = make_scenarios(_listed(data), _listed(bags), rows, tables or {})
    learners = _listed(learners)
    is_all = [isinstance(given, str) and given.lower() == "all" for given in learners]
    named = find_learners([given for given, a in zip(learners, is_all, strict=True) if not a])
    if twice and scenarios:
        again = math.ceil(SECOND_FITS / len(scenarios))
        are_ours = all(each.code == "" for each in named)
        named = [replace(each, twice=again * (are_ours or each.code != "")) for each in named]
    loads = [learner.load for learner in named]
    others = [each for each in BUILT_IN.values() if any(is_all) and each.load not in loads]
    entries, skipped = _applicable(scenarios, named, others, seed)
    repeats = whole("repeats", repeats, 1, MOST_TRIALS // len(entries))
    trials = [SweepTrial(*entry, repeat, seed) for entry in entries for repeat in range(repeats)]
    results = runner.run(trials, timed=TIMING_SECONDS / max(len(scenarios) * repeats, REPEATS))
    settings = provenance(
        named,
        learners=[each.given or each.name for each in named] + ["all"] * any(is_all),
        data=_listed(data),
        bags=_listed(bags),
        rows=rows,
        repeats=repeats,
        seed=seed,
        digests={s.data: s.table.digest for s in scenarios if s.table is not None},
        skipped=skipped,
        ran=sorted({learner.name for _, learner in entries}),
    )
    scores = trial_frame(results, scores=(*METRICS, "bag_size", "yardstick"))
    return Scoreboard(settings, scores.drop(columns="bag_size_again", errors="ignore"))


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]


def _applicable(
    scenarios: list[Scenario], named: list[Learner], others: list[Learner], seed: int
) -> tuple[list[tuple[Scenario, Learner]], list[str]]:
    """Who runs where, judged by each cell's first data set, and why a named learner does not."""
    if not scenarios or not named + others:
        raise InputError("a comparison needs at least one learner and one data set")
    entries, skipped = [], {learner: list[str]() for learner in named}
    for scenario in scenarios:
        split = scenario.draw(0, seed)
        work = Workload.of(split.bags, offset=split.fit_intercept, standard=scenario.is_standard)
        # Unasked, the paper's algorithms run only on drawn rows in enough bags of one type.
        is_papers = scenario.table is None and work.one_type and work.bags > work.features
        for learner in named + others:
            reason = learner.refusal(work)
            if reason and learner in named:
                skipped[learner].append(f"{scenario.data}, {scenario.rule}: {reason}")
            if not reason and (learner in named or learner.algorithm is None or is_papers):
                entries.append((scenario, learner))
    for reasons in skipped.values():
        if len(reasons) == len(scenarios):
            raise InputError(reasons[0])
    if not entries:
        raise InputError("no learner applies to these data")
    return entries, [reason for reasons in skipped.values() for reason in reasons]
