"""The algorithms use their data.

A pooled algorithm can ignore most of its bags and still beat the printed one, so accuracy alone
would not show that. These claims change some bags, keep the random choices, and see whether the
answer changes. A learner with a quarter of the pooled algorithm's angle is excused: it may rightly
rest on the few bags next to its plane.
"""

from collections.abc import Sequence

import numpy as np

import theory
from llpverify.claims.learners import miss, plane
from llpverify.claims.sampling import BAGS_FOR_A_SEARCH, draw_problem, our_bags
from llpverify.engine import Checks, Function, Trial, at_least, at_most, claim, equal, rate_of
from llpverify.problems.arrays import Bools, Floats, Ints

FEW, MANY = 48, 30_000


@claim("algorithm-1-data", "Algorithm 1", examples=1)
def estimator(trial: Trial, estimate_moments: Function) -> Checks:
    """Every bag has a say in Algorithm 1, and at least half of them in each of its estimates."""
    for m in (FEW, MANY):
        tried = np.linspace(0, m - 1, FEW if m == FEW else 16).round().astype(np.int64)
        used = _changes(trial, estimate_moments, _bags(trial, m, q=3, k=1), tried[:, None])
        yield equal("share of bags that count", used.any(axis=1).mean(), 1)
        if m == FEW:
            yield at_least("share that count in each estimate", used.mean(axis=0), 0.5)


@claim("algorithm-2-data", "Algorithm 2", examples=1)
def centred(trial: Trial, learn_centered: Function) -> Checks:
    """At least half of the bags have a say in Algorithm 2. The rest may serve for the sign."""
    yield from _half_count(trial, learn_centered, MANY, q=2, k=1)


@claim("algorithm-3-data", "Algorithm 3", examples=1)
def standard(trial: Trial, learn_mean: Function) -> Checks:
    """At least half of the bags have a say in Algorithm 3, as in the mean of Algorithm 1."""
    yield from _half_count(trial, learn_mean, MANY, q=3, k=1)


@claim("algorithm-4-data", "Algorithm 4", examples=1)
def general(trial: Trial, learn_general: Function) -> Checks:
    """At least half of the bags have a say in Algorithm 4's normal. The rest may place it."""
    yield from _half_count(trial, learn_general, 3 * BAGS_FOR_A_SEARCH // 2, q=3, k=2)


def _half_count(trial: Trial, learn: Function, many: int, q: int, k: int) -> Checks:
    """Each of a few bags; then, against a cap on their number, runs of many and single ones."""

    def normal(bags: Floats, rng: np.random.Generator) -> tuple[Floats]:
        return (plane(learn(bags, k, rng))[0],)

    problem = draw_problem(trial, {"d": 8})
    (learned,) = normal(our_bags(trial, problem, BAGS_FOR_A_SEARCH, q, k), trial.rng)
    angle = miss(problem, learned).angle
    excellent = np.sqrt(theory.sharp.angle_variance(BAGS_FOR_A_SEARCH, 8, q, k)) / 4
    if angle <= excellent:
        yield at_most("angle of a learner that needs no further test", angle, excellent)
        return
    each = _changes(trial, normal, _bags(trial, FEW, q, k), np.arange(FEW)[:, None])
    yield at_least("share of a few bags that count", each.mean(), 0.5)
    bags = _bags(trial, many, q, k)
    runs = _changes(trial, normal, bags, np.array_split(np.arange(many), 12))
    yield at_least("share of twelve runs of bags that count", runs.mean(), 0.5)
    single = _changes(trial, normal, bags, trial.rng.integers(many, size=(trial.size(24), 1)))
    yield at_least("share of many bags that count", rate_of(single), 0.5, scale=1, resolution=0.1)


def _bags(trial: Trial, m: int, q: int, k: int) -> Floats:
    return our_bags(trial, draw_problem(trial, {"d": 2}), m, q, k)


def _changes(
    trial: Trial, function: Function, bags: Floats, groups: Sequence[Ints] | Ints
) -> Bools:
    """For each group of bags and each output, whether moving those bags changes that output."""
    seed = trial.rng.integers(2**63)
    before, changes = function(bags, np.random.default_rng(seed)), []
    for group in groups:
        moved = bags.copy()
        moved[group] = 2 * moved[group] + 1
        after = function(moved, np.random.default_rng(seed))
        changes.append([not np.array_equal(a, b) for a, b in zip(after, before, strict=True)])
    return np.array(changes)
