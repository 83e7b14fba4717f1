"""The search for the fewest bags with which a learner reaches error ε with probability 1 - δ.

A trial *misses* if its error is above ε, or if it fails. The search assumes only that the chance of
a miss does not rise with the number of bags m. That chance may fall smoothly, or drop all at once.

1. A few pilot trials at each of several sizes lead from m = 8d to about the answer.
2. Full sets of trials are added below and above it, until binomial tests show that misses are more
   likely than δ at one m, and less likely at a larger one. These two are the confidence limits.
3. Sizes between the limits are bisected, which brings the limits closer.
"""

import math
from bisect import bisect_left
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.stats import binom

from llpverify.arrays import Floats
from llpverify.experiments.cells import Cell
from llpverify.experiments.learners import Learner
from llpverify.experiments.sweep import Runner
from llpverify.experiments.trials import SweepTrial, TrialResult

PILOT_TRIALS = 8

TEST_LEVEL = 0.035
"""Of each test. A limit rests on several tests, which raises its risk. But they are made on whole
counts, at sizes some way from the answer, which lowers it more. tests/studies/scaling_intervals.py
measures the coverage."""

USUAL_SIZES = 8
"""Past this many sizes the tests become stricter. A search closes in that far either on a sudden
drop, where the evidence is overwhelming, or on a test that passed by luck, which is then withdrawn.
Otherwise one smooth curve in 25 gets a very narrow interval, and a third of those are wrong."""

FEWEST_GAPS = 3
"""The bisection ends when no gap between sizes is wider than this fraction of the interval."""

TIMED_TRIALS, TIMED_VALUES = 6, 2**23
"""A search on undrawn bags ends with so many timed trials, on at most so many real numbers."""

type Results = Mapping[SweepTrial, TrialResult]


class Interval(NamedTuple):
    """An estimate with its 95% confidence limits."""

    estimate: float = math.nan
    low: float = math.nan
    high: float = math.nan


class SampleSize(NamedTuple):
    """The bags needed, and the median time to fit that many; or else a ``note`` on why not."""

    bags: Interval = Interval()
    seconds: Interval = Interval()
    note: str = ""


@dataclass(frozen=True)
class Goal:
    """Reach ``error`` with probability 1 - ``delta`` in a cell, whose own m is ignored.

    If the learner runs on undrawn bags, ``timed`` is the same learner on real ones.
    """

    learner: Learner
    cell: Cell
    error: float
    delta: float
    repeats: int
    most_bags: int
    seed: int
    timed: Learner | None = None

    def grid(self) -> list[int]:
        """m = 2, 3, 4, 6, 8, 11, 16, ... (times √2), up to ``most_bags`` or the learner's limit."""

        def is_refused(m: int) -> bool:
            return bool(self.learner.refusal(self.cell._replace(m=m).workload))

        most = bisect_left(range(self.most_bags + 1), True, lo=3, key=is_refused) - 1
        sizes = (round(2 ** (step / 2)) for step in range(2, 2 * most.bit_length()))
        return [*(m for m in sizes if 1.1 * m < most), most]

    def trials(self, m: int, count: int) -> list[SweepTrial]:
        cell = self.cell._replace(m=m)
        return [SweepTrial(cell, self.learner, repeat, self.seed) for repeat in range(count)]

    def cost(self, m: float) -> float:
        """That of a full set of trials."""
        return self.repeats * self.trials(int(m), 1)[0].cost


def measure(goals: Sequence[Goal], runner: Runner) -> tuple[list[SampleSize], Results]:
    """Run all searches in step, so that each round keeps every worker busy."""
    found = {}
    with runner.start() as sweep:
        searches = {goal: _search(goal, sweep.results) for goal in goals}
        while searches:
            wanted, later = [], 0.0
            for goal, search in list(searches.items()):
                try:
                    trials, cost_to_come = next(search)
                except StopIteration as finished:
                    found[goal] = finished.value
                    del searches[goal]
                else:
                    wanted += trials
                    later += cost_to_come
            sweep.run(wanted, later)
    return [found[goal] for goal in goals], sweep.results


def slope(x: Floats, intervals: Floats) -> Interval:
    """The least-squares slope on log-log scales, from a row (estimate, low, high) for each x.

    The distances to the limits that would move the slope the same way are added in quadrature,
    which is the method of variance estimates recovery (MOVER).
    """
    if len(x) < 2:
        return Interval()
    centred = np.log(x) - np.log(x).mean()
    terms = np.log(intervals) * (centred / (centred @ centred))[:, None]
    fit, moves = terms[:, 0].sum(), terms - terms[:, :1]
    down, up = np.linalg.norm(moves.min(axis=1)), np.linalg.norm(moves.max(axis=1))
    return Interval(float(fit), float(fit - down), float(fit + up))


def _search(
    goal: Goal, results: Results
) -> Generator[tuple[list[SweepTrial], float], None, SampleSize]:
    """Yield the trials to run next, and a guess at the cost of those that will follow."""
    grid, failed = goal.grid(), []
    top = len(grid) - 1
    at, too_small, excess = min(bisect_left(grid, 8 * goal.cell.d), top), -1, 2.0
    out_of_reach = SampleSize(note=f"not surely reached with {grid[-1]} bags")
    while True:
        pilots = goal.trials(grid[at], min(PILOT_TRIALS, goal.repeats))
        yield pilots, 7 * goal.cost(min(grid[at] * np.exp(excess), grid[-1]))
        errors = _errors(pilots, results)
        failed.append([bool(results[trial].failure) for trial in pilots])
        if _keeps_failing(failed, goal.delta):
            return SampleSize(note=f"stopped at {grid[at]} bags, because trials keep failing")
        if at == top and errors.min() > goal.error:
            return out_of_reach
        excess = min(np.log(np.quantile(errors, 1 - goal.delta) / goal.error), 2)
        if excess <= 0 or at == top:
            break
        too_small = at
        # As far as an error that falls like 1/m would need, but at most fourfold.
        at = min(at + int(np.clip(2 * excess / np.log(2), 1, 4)), top)
    while (
        excess <= 0 and at - 1 > too_small
    ):  # After a sudden drop the last step goes much too far.
        pilots = goal.trials(grid[at - 1], min(PILOT_TRIALS, goal.repeats))
        yield pilots, 7 * goal.cost(grid[at - 1])
        if _errors(pilots, results).max() > goal.error:
            break
        at -= 1

    run: dict[int, list[SweepTrial]] = {}
    new = [grid[at]]
    while new:
        run = dict(sorted((run | {m: goal.trials(m, goal.repeats) for m in new}).items()))
        yield [t for m in new for t in run[m]], max(7 - len(run), 0) * goal.cost(new[-1])
        sizes = list(run)
        misses = [int(np.sum(_errors(trials, results) > goal.error)) for trials in run.values()]
        low, high = _limits(sizes, misses, goal.repeats, goal.delta)
        if low and high:
            new = _midpoints([m for m in sizes if low <= m <= high])
            continue
        failed = [[bool(results[trial].failure) for trial in trials] for trials in run.values()]
        if not high and _keeps_failing(failed, goal.delta):
            return SampleSize(note=f"stopped at {sizes[-1]} bags, because trials keep failing")
        below = [] if low else [m for m in grid if m < sizes[0]][-1:]
        above = [] if high else [m for m in grid if m > sizes[-1]][:1]
        new = below + above
    if not high:
        return out_of_reach
    if not low:
        return SampleSize(note=f"{grid[0]} bags may be enough")
    bags = Interval(min(max(math.ceil(_crossing(goal, run, results)), low + 1), high), low, high)
    if goal.timed is None:
        return SampleSize(bags, _seconds(bags, run, results))
    cell = Cell(*goal.cell)._replace(m=int(bags.estimate))
    if cell.m * cell.q * cell.d > TIMED_VALUES:
        return SampleSize(bags)
    timed = [SweepTrial(cell, goal.timed, repeat, goal.seed) for repeat in range(TIMED_TRIALS)]
    yield timed, 0
    # The time of the paper's algorithms grows at most in proportion to m.
    seconds = np.multiply(_seconds(bags, {cell.m: timed}, results), bags) / cell.m
    return SampleSize(bags, Interval(*seconds.tolist()))


def _errors(trials: list[SweepTrial], results: Results) -> Floats:
    """A failed trial has error 1. The floor keeps logarithms finite."""
    return np.maximum([results[trial].scores.get("error", 1.0) for trial in trials], 1e-16)


def _keeps_failing(failed: list[list[bool]], delta: float) -> bool:
    """Whether more bags are hopeless, from the failed trials at each size in rising order.

    A learner may need some bags to run at all, so it gets three sizes, unless it has run on fewer.
    """
    if all(failed[-1]) and not all(map(all, failed)):
        return True
    last = np.array(failed[-3:])
    is_too_often = binom.sf(last.sum() - 1, last.size, delta) < 1e-3 or last.all()
    return bool(len(last) == 3 and last.any(axis=1).all() and is_too_often)


def _limits(sizes: list[int], misses: list[int], repeats: int, delta: float) -> tuple[int, int]:
    """The largest size shown to be too small, and the smallest shown to be enough; 0 if none is.

    If some size is enough, so are all larger ones. So too many misses in a run of neighbouring
    sizes show that the first of them is too small, and too few that the last is enough.
    """
    level = TEST_LEVEL * min(USUAL_SIZES / len(sizes), 1) ** 4
    first, last = np.triu_indices(len(sizes))
    total = np.append(0, np.cumsum(misses))
    count, trials = total[last + 1] - total[first], repeats * (last + 1 - first)
    too_small = [sizes[i] for i in first[binom.sf(count - 1, trials, delta) <= level]]
    enough = [sizes[i] for i in last[binom.cdf(count, trials, delta) <= level]]
    # If the two contradict each other, either may be the wrong one, so neither is used.
    least_enough, most_too_small = min(enough, default=math.inf), max(too_small, default=0)
    return (
        max((m for m in too_small if m < least_enough), default=0),
        min((m for m in enough if m > most_too_small), default=0),
    )


def _midpoints(sizes: list[int]) -> list[int]:
    """Geometric midpoints of the gaps that are wide for an interval from the first to the last."""
    widest = (sizes[-1] / sizes[0]) ** (1 / FEWEST_GAPS)
    return [round(math.sqrt(a * b)) for a, b in pairwise(sizes) if b > max(a * widest, a + 1)]


def _crossing(goal: Goal, run: dict[int, list[SweepTrial]], results: Results) -> float:
    """Where the (1 - δ) quantile of the error passes ε, interpolated on log-log scales."""
    quantiles = [
        np.quantile(np.log(_errors(trials, results)), 1 - goal.delta, method="weibull")
        for trials in run.values()
    ]
    # Sorting makes the curve of quantiles fall, as the true one does.
    curve = np.sort(np.negative(quantiles))
    return float(np.exp(np.interp(-np.log(goal.error), curve, np.log(list(run)))))


def _seconds(bags: Interval, run: dict[int, list[SweepTrial]], results: Results) -> Interval:
    """The median time at the estimate. Its limits cover the median at any size in the interval."""
    sizes, medians = [], []
    for m, trials in run.items():
        times = sorted(results[trial].seconds for trial in trials if not results[trial].failure)
        if times and bags.low <= m <= bags.high:
            rank = max(int(binom.ppf(0.025, len(times), 0.5)), 1)
            sizes.append(m)
            medians.append([np.median(times), times[rank - 1], times[-rank]])
    middle, low, high = np.maximum(medians, 1e-9).T
    estimate = np.exp(np.interp(np.log(bags.estimate), np.log(sizes), np.log(middle)))
    return Interval(float(estimate), float(low.min()), float(high.max()))
