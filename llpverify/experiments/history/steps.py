"""The three metrics, and the decision between two commits."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from llpverify.arrays import Floats
from llpverify.experiments.compare.scenarios import Scenario
from llpverify.experiments.history import inside
from llpverify.experiments.history.git import Commit
from llpverify.experiments.history.measuring import Bench
from llpverify.experiments.paired import Change, Verdict, paired_change, time_change

LEVEL = 0.001
"""The chance that any cell's change lies beyond one end of its interval, at one of a few looks."""

GRAVEST_FIRST = ("worse", "undecided", "better", "same")


class Metric(NamedTuple):
    """A step is the same if a change of ``margin`` is ruled out, from ``least`` data sets up.

    A change must be shown to pass ``floor``, by which two processes with one code may differ.
    """

    compare: Callable[[Floats, Floats, float], Change]
    margin: float
    least: int
    floor: float = 0.0


METRICS = {
    "error": Metric(paired_change, 0.04, 64),
    "seconds": Metric(time_change, 0.2, 16, 0.05),
    "bags_needed": Metric(time_change, 0.25, 32),
}
"""The margins lie below 5% and 1.3 times, so that changes of those sizes are seen."""


class Step(NamedTuple):
    """What became of a metric, and the change in the cell that settled it."""

    verdict: Verdict
    change: Change
    cell: str


@dataclass(frozen=True)
class Trials:
    """The cells of a history, each with the error that bags_needed must reach.

    Times are measured in yardsticks, and told as seconds at one ``yardstick`` for all commits.
    """

    bench: Bench
    targets: tuple[tuple[Scenario, float], ...]
    most: int
    yardstick: float

    def pairs(self, metric: str, old: Commit, new: Commit, place: int, count: int) -> Floats:
        """The metric at both commits, in shape (2, count), on the data sets of one cell."""
        (cell, target), run = self.targets[place], self.bench.trials
        if metric == "seconds":
            seconds, yardsticks = np.transpose(self.bench.times(old, new, cell, count))
            return np.asarray(seconds / yardsticks * self.yardstick)
        if metric == "error":
            return np.array([run(inside.error, commit, cell, count) for commit in (old, new)])
        curves = [run(inside.curve, commit, cell, count) for commit in (old, new)]
        return np.array([[bags_needed(curve, target) for curve in side] for side in curves])

    def value(self, metric: str, old: Commit, new: Commit, side: int) -> list[float]:
        """One side's mean over the cells' first data sets, with its 95% interval.

        The mean is geometric, except for the error.
        """
        count, places = min(METRICS[metric].least, self.most), range(len(self.targets))
        values = np.array([self.pairs(metric, old, new, place, count)[side] for place in places])
        means = (values if metric == "error" else np.log(values)).mean(axis=0)
        reach = stdtrit(count - 1, 0.975) * means.std(ddof=1) / np.sqrt(count)
        limits = means.mean() + np.array([0, -reach, reach])
        return list(limits.clip(0, 1) if metric == "error" else np.exp(limits))


@cache
def decide(trials: Trials, metric: str, old: Commit, new: Commit) -> Step:
    """Double the data sets of each open cell, until one cell is worse or none is open."""
    compare, margin, count, floor = METRICS[metric]
    steps, level = {}, LEVEL / len(trials.targets)
    unsettled = list(range(len(trials.targets)))
    while unsettled:
        count = min(count, trials.most)
        for place in list(unsettled):
            before, after = trials.pairs(metric, old, new, place, count)
            change, cell = compare(before, after, level), trials.targets[place][0]
            verdict = change.verdict(margin)
            steps[place] = Step(verdict, change, f"{cell.data}, {cell.rule}")
            is_within = change.high < margin and 1 + change.low > 1 / (1 + margin)
            if verdict == "worse" and change.low > floor:
                return steps[place]
            if is_within or change.high < -floor or count == trials.most:
                unsettled.remove(place)
        count *= 2
    return min(steps.values(), key=lambda s: (GRAVEST_FIRST.index(s.verdict), -s.change.estimate))


def bags_needed(curve: list[tuple[int, float]], target: float) -> float:
    """Where a learning curve passes the target, or its nearer end if it does not.

    Sorting makes the errors fall, as their means do. An error equal to the target reaches it.
    """
    bags, errors = np.transpose(curve)
    return float(np.exp(np.interp(-target - 1e-9, np.sort(-errors), np.log(bags))))
