"""Walk along a range of commits, and bisect wherever something changed between two of them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from llpverify.errors import InputError
from llpverify.experiments.compare.scenarios import Scenario
from llpverify.experiments.history import inside
from llpverify.experiments.history.git import Commit, Span, evenly
from llpverify.experiments.history.measuring import Bench, Gap
from llpverify.experiments.history.steps import METRICS, Step, Trials, decide

PROBES = 10
"""A learner that loads at none of this many commits is taken for a mistake."""


class Point(NamedTuple):
    """A metric at a commit: (value, low, high), and the step from the last one measured."""

    commit: Commit
    metric: str
    value: list[float]
    against: Commit | None
    step: Step | None


class Track(NamedTuple):
    """One learner's history. ``overall`` leads from ``oldest`` to the newest commit, if it can."""

    trials: Trials
    points: list[Point]
    gaps: dict[Commit, str]
    oldest: Commit
    overall: dict[str, Step]

    @property
    def passes(self) -> bool:
        verdicts = {step.verdict for step in self.overall.values()}
        return bool(verdicts) and verdicts <= {"same", "better"}


@dataclass
class Walk:
    """``choices`` are lists of cells. The first of which the learner accepts any is used."""

    bench: Bench
    span: Span
    choices: list[list[Scenario]]
    steps: int | None
    most: int
    target: float | None
    progress: Callable[[float, float], None]
    gaps: dict[Commit, str] = field(default_factory=dict)

    def run(self) -> Track:
        """A gap may show in any trial. The walk then starts again, on the trials that it kept."""
        line = self.span.line
        probes = [line[place] for place in reversed(evenly(len(line), PROBES))]
        chosen = set(evenly(len(line), self.steps))
        while probe := next((commit for commit in probes if commit not in self.gaps), None):
            try:
                self._cells(probe)
                chosen.add(line.index(probe))
                if track := self._attempt(chosen):
                    return track
            except Gap as gap:
                self.gaps[gap.args[0]] = gap.args[1]
        raise InputError(
            f"{self.bench.learner} could not be measured at any commit that was tried. "
            f"At {line[-1]}, {self.gaps[line[-1]]}"
        )

    def _attempt(self, chosen: set[int]) -> Track | None:
        """The track, unless more commits had to be added to ``chosen``."""
        line, gaps = self.span.line, self.gaps
        apart = [(line[a], (a + b) // 2, line[b]) for a, b in pairwise(sorted(chosen)) if b > a + 1]
        for old, middle, new in apart:
            if (old in gaps) != (new in gaps):
                self._cells(new if old in gaps else old)  # It may be a gap too.
                chosen.add(middle)
                return None
        measured = [line[place] for place in sorted(chosen) if line[place] not in gaps]
        trials, oldest = self._trials(measured[0], measured[-1]), self.span.base or measured[0]
        is_judged = oldest != line[-1] and not gaps.keys() & {oldest, line[-1]}
        steps, pairs = {}, [(oldest, line[-1])] * is_judged + list(pairwise(measured))
        for done, (old, new) in enumerate(pairs):
            self.bench.tick = partial(self.progress, done, len(pairs))
            steps[old, new] = {metric: decide(trials, metric, old, new) for metric in METRICS}
        for old, middle, new in apart:
            if {step.verdict for step in steps.get((old, new), {}).values()} & {"worse", "better"}:
                chosen.add(middle)
                return None
        first, second = (measured * 2)[:2]
        points = [Point(first, m, trials.value(m, first, second, 0), None, None) for m in METRICS]
        for old, new in pairwise(measured):
            for metric, step in steps[old, new].items():
                points.append(Point(new, metric, trials.value(metric, old, new, 1), old, step))
        return Track(trials, points, gaps, oldest, steps[pairs[0]] if is_judged else {})

    def _cells(self, commit: Commit) -> list[Scenario]:
        for cells in self.choices:
            reasons = self.bench.refusals(commit, cells)
            if not all(reasons):
                return [cell for cell, reason in zip(cells, reasons, strict=True) if not reason]
        raise Gap(commit, reasons[0])

    def _trials(self, oldest: Commit, newest: Commit) -> Trials:
        """By default the target is twice the better end's error, and at most halfway to 50%."""
        targets, count = [], min(METRICS["error"].least, self.most)
        for cell in self._cells(oldest):
            run = partial(self.bench.trials, inside.error, cell=cell, count=count)
            best = min(fmean(run(commit=commit)) for commit in (oldest, newest))
            targets.append((cell, self.target or min(2 * best, (best + 0.5) / 2)))
        times = self.bench.times(oldest, newest, cell, min(METRICS["seconds"].least, self.most))
        return Trials(self.bench, tuple(targets), self.most, fmean(new[1] for _, new in times))
