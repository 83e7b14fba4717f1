"""What the claims about samplers, estimators and learners share: hard cases, and drawing bags."""

import numpy as np

from llpverify.problems import Problem, fixed_count_bags, shaped_problem
from llpverify.problems.arrays import Bools, Floats, Ints
from llpverify.verification.declaration import Case, Trial
from llpverify.verification.implementation import Function

BAGS_PER_CALL = 20_000
"""So that a slow but correct sampler stays within the time limit of a call."""

ILL_CONDITIONED: list[Case] = [
    {"d": 3, "condition": 1e7},
    {"d": 2, "condition": 1e6, "smallest": 1e-6},
]
FAR_FROM_THE_ORIGIN: Case = {"d": 2, "ell": 0.5, "condition": 4, "shift": 1e8}


def draw_problem(trial: Trial, shape: Case) -> Problem:
    """A problem with these keywords of ``shaped_problem``; the same on a confirmation run."""
    return shaped_problem(rng=trial.instance, **shape)


def our_bags(trial: Trial, problem: Problem, m: int, q: int, k: int) -> Floats:
    """Estimators and learners get our oracle, so that a finding is about them alone."""
    return fixed_count_bags(problem, m, q, k, trial.rng).rows


def whitened_bags(
    trial: Trial, sample_bags: Function, problem: Problem, m: int, q: int, k: int
) -> Floats:
    """m bags of the sampler under test, in coordinates where the label is 1 if z[0] > ℓ."""
    gaussian = (problem.mean, problem.cov, problem.normal, problem.offset)
    sizes = [min(BAGS_PER_CALL, m - start) for start in range(0, m, BAGS_PER_CALL)]
    return np.concatenate(
        [problem.whiten(sample_bags(*gaussian, n, q, k, trial.rng)) for n in sizes]
    )


def pair_products(a: Floats, b: Floats) -> Floats:
    """For values of shape (m, q): the mean of a[i] b[j] over the pairs i ≠ j of each bag."""
    q = a.shape[1]
    ones = np.ones(q)
    return np.asarray(((a @ ones) * (b @ ones) - (a * b) @ ones) / (q * (q - 1)))


def influential(trial: Trial, function: Function, bags: Floats, tried: Ints, *more: int) -> Bools:
    """Whether ``function(bags, *more, rng)`` changes when each tried bag is stretched in turn."""
    seed = trial.rng.integers(2**63)

    def output(rows: Floats) -> Floats:
        returned = function(rows, *more, np.random.default_rng(seed))
        return np.concatenate([np.ravel(part) for part in returned])

    def stretched(bag: int) -> Floats:
        rows = bags.copy()
        rows[bag] *= 3
        return rows

    before = output(bags)
    return np.array([not np.array_equal(output(stretched(bag)), before) for bag in tried])
