"""The bags that a learner needs: a search on the ladder m = 2, 3, 4, 6, 8, 11, 16, ... (times √2).

It looks for the m at which the (1 - δ) quantile of the exact error falls to ε. A few trials a rung
climb to about there. Then full rungs are added until the lowest surely misses ε and the highest
surely reaches it, and the crossing is interpolated on logarithmic scales.
"""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from llpverify.experiments.cells import HELD_VALUES, Cell
from llpverify.experiments.learners import Learner
from llpverify.experiments.sweep import Runner
from llpverify.experiments.trials import Outcome, Trial
from llpverify.problems.arrays import Floats

SCOUTS = 8
"""The trials on a rung during the climb."""

DRAWS = 1000
"""How many plausible values of each estimate stand for its uncertainty."""

SURE = 0.99
"""The share of those draws that must fall on the right side of ε at each end."""


class Need(NamedTuple):
    """The bags needed and the median time at that size: the estimate, then ``DRAWS`` draws.

    If the ladder ends first, both are NaN and ``note`` says so.
    """

    bags: Floats
    seconds: Floats
    note: str = ""


@dataclass(frozen=True)
class Goal:
    """Reach ``error`` with probability 1 - ``delta`` in a cell, whose own m is ignored."""

    learner: Learner
    cell: Cell
    error: float
    delta: float
    repeats: int
    most_bags: int
    seed: int

    def rungs(self) -> list[int]:
        most = self.most_bags
        if self.learner.algorithm is None:
            most = min(most, HELD_VALUES // (self.cell.q * self.cell.d))
        ladder = (round(2 ** (step / 2)) for step in range(2, 2 * most.bit_length()))
        return [*(m for m in ladder if 1.1 * m < most), most]

    def trials(self, m: int, count: int) -> list[Trial]:
        cell = self.cell._replace(m=m)
        return [Trial(cell, self.learner, repeat, self.seed) for repeat in range(count)]

    def cost(self, m: float) -> float:
        """That of a full rung."""
        return self.repeats * self.trials(int(m), 1)[0].cost


def measure(goals: Sequence[Goal], runner: Runner) -> tuple[list[Need], dict[Trial, Outcome]]:
    """Run all searches in step, so that each round keeps every worker busy."""
    needs = {}
    with runner.start() as sweep:
        searches = {goal: _search(goal, sweep.outcomes) for goal in goals}
        while searches:
            wanted, later = [], 0.0
            for goal, search in list(searches.items()):
                try:
                    trials, cost_to_come = next(search)
                except StopIteration as finished:
                    needs[goal] = finished.value
                    del searches[goal]
                else:
                    wanted += trials
                    later += cost_to_come
            sweep.run(wanted, later)
    return [needs[goal] for goal in goals], sweep.outcomes


def _search(
    goal: Goal, outcomes: Mapping[Trial, Outcome]
) -> Generator[tuple[list[Trial], float], None, Need]:
    """Yield the trials to run next, and a guess at the cost of those that will follow."""
    rungs, target = goal.rungs(), np.log(goal.error)
    top = len(rungs) - 1
    at, excess = min(int(np.searchsorted(rungs, 8 * goal.cell.d)), top), 2.0
    unknown = np.full(DRAWS + 1, np.nan)
    too_many = Need(unknown, unknown, f"not surely reached with {rungs[-1]} bags")
    while True:
        scouts = goal.trials(rungs[at], min(SCOUTS, goal.repeats))
        yield scouts, 4 * goal.cost(min(rungs[at] * np.exp(excess), rungs[-1]))
        errors = _log_errors(scouts, outcomes)
        excess = min(np.quantile(errors, 1 - goal.delta) - target, 2)
        if at == top and errors.min() > target:
            return too_many
        if excess <= 0 or at == top:
            break
        # As far as an error that falls like 1/m would need, but at most fourfold.
        at = min(at + int(np.clip(2 * excess / np.log(2), 1, 4)), top)
    low = high = at
    while True:
        full = [goal.trials(m, goal.repeats) for m in rungs[low : high + 1]]
        yield (
            [trial for trials in full for trial in trials],
            max(3 - len(full), 0) * goal.cost(rungs[at]),
        )
        quantiles, seconds = np.stack([_rung(goal, trials, outcomes) for trials in full], axis=1)
        reached = (quantiles <= target).mean(axis=1)
        down, up = reached[0] > 1 - SURE, reached[-1] < SURE
        if not ((down and low > 0) or (up and high < top)):
            break
        low, high = max(low - int(down), 0), min(high + int(up), top)
    if up:
        return too_many
    if down:
        return Need(unknown, unknown, f"{rungs[0]} bags may be enough")
    # Sorting makes each curve of quantiles fall, as the true one does.
    sizes, curves = np.log(rungs[low : high + 1]), np.sort(-quantiles, axis=0)
    bags = np.array([np.interp(-target, curve, sizes) for curve in curves.T])
    times = [np.interp(size, sizes, curve) for size, curve in zip(bags, seconds.T, strict=True)]
    return Need(np.exp(bags), np.exp(times))


def _log_errors(trials: list[Trial], outcomes: Mapping[Trial, Outcome]) -> Floats:
    """A failed trial misses every target."""
    errors = np.nan_to_num([outcomes[trial].error for trial in trials], nan=1.0)
    return np.asarray(np.log(np.maximum(errors, 1e-16)), dtype=np.float64)


def _rung(goal: Goal, trials: list[Trial], outcomes: Mapping[Trial, Outcome]) -> Floats:
    """The logarithms of the error's quantile and of the median time, with their draws."""
    rng = trials[0].cell.generator(goal.seed, "draws")
    seconds = [outcomes[trial].seconds for trial in trials if not outcomes[trial].failure]
    return np.array(
        [
            _quantile(_log_errors(trials, outcomes), 1 - goal.delta, rng),
            _quantile(np.log(np.maximum(seconds or [np.nan], 1e-9)), 0.5, rng),
        ]
    )


def _quantile(values: Floats, level: float, rng: np.random.Generator) -> Floats:
    """The sample quantile, then draws of the true one.

    Among n uniform values the order statistic of rank (n + 1)·level has a beta law, which gives
    the rank of the true quantile its spread whatever the values' own law is.
    """
    ranks = len(values) + 1
    levels = np.append(level, rng.beta(ranks * level, ranks * (1 - level), DRAWS))
    return np.asarray(np.quantile(values, levels, method="weibull"), dtype=np.float64)
