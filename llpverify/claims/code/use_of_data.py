"""The algorithms use their data.

A pooled algorithm can ignore most of its bags and still beat the printed one, so accuracy alone
would not show that. These claims change a bag, keep the random choices, and see whether the answer
changes.
"""

from collections.abc import Iterable

import numpy as np

import theory
from llpverify.arrays import Bools, Floats
from llpverify.claims.learners import Learner, for_each_learner, miss
from llpverify.claims.sampling import draw_problem, our_bags
from llpverify.engine import Checks, Function, Trial, at_least, at_most, claim, equal

FEW, MANY = 48, 30_011


@claim("algorithm-1-data", "Algorithm 1", examples=1)
def estimator(trial: Trial, estimate_moments: Function) -> Checks:
    """Every bag has a say in Algorithm 1, and at least half of them in each of its estimates."""

    def estimate(bags: Floats, seed: int) -> tuple[Floats, ...]:
        return tuple(estimate_moments(bags, np.random.default_rng(seed)))

    few = _changes(trial, estimate, FEW, range(FEW))
    many = _changes(trial, estimate, MANY, np.linspace(0, MANY - 1, 16, dtype=np.int64))
    yield equal("share of bags that count", [used.any(axis=1).mean() for used in (few, many)], 1)
    yield at_least("share that count in each estimate", few.mean(axis=0), 0.5)


@for_each_learner("data")
def learners(learner: Learner) -> Checks:
    """At least half of the bags have a say in the normal of Algorithm {n}. The rest may place it.

    A learner with a quarter of the pooled Algorithm 2's angle is excused: it may rightly rest on
    the few bags next to its plane.
    """
    problem = learner.problem(8)
    angle = miss(problem, *learner(our_bags(learner.trial, problem, 4001, 3, 1), 1)).angle
    excellent = np.sqrt(theory.sharp.angle_variance(4001, 8, 3, 1)) / 4
    if angle <= excellent:
        yield at_most("angle of a learner that needs no further test", angle, excellent)
        return
    used = _changes(learner.trial, lambda bags, seed: learner(bags, 1, seed)[:1], FEW, range(FEW))
    yield at_least("share of a few bags that count", used.mean(), 0.5)


def _changes(trial: Trial, function: Function, m: int, tried: Iterable[int]) -> Bools:
    """For each tried one of m bags and each output, whether moving that bag changes that output."""
    bags = our_bags(trial, draw_problem(trial, {"d": 2}), m, 3, 1)
    seed, changes = int(trial.rng.integers(2**63)), []
    before = function(bags, seed)
    for bag in tried:
        moved = bags.copy()
        moved[bag] = 2 * moved[bag] + 1
        after = function(moved, seed)
        changes.append([not np.array_equal(a, b) for a, b in zip(after, before, strict=True)])
    return np.array(changes)
