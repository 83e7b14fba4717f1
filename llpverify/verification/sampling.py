"""What the claims about samplers, estimators and learners share: hard cases, and drawing bags."""

import numpy as np

from llpverify.problems import Problem, fixed_count_bags, shaped_problem
from llpverify.problems.arrays import Floats
from llpverify.verification.declaration import Case, Trial
from llpverify.verification.implementation import Function

BAGS_FOR_A_SEARCH = 4000
"""About as many as Algorithm 4 gets, since its offset search as printed takes quadratic time."""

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
    gaussian = (problem.mean, problem.cov, *problem.target)
    return problem.whiten(sample_bags(*gaussian, m, q, k, trial.rng))


def pair_products(a: Floats, b: Floats) -> Floats:
    """For values of shape (m, q): the mean of a[i] b[j] over the pairs i ≠ j of each bag."""
    q = a.shape[1]
    ones = np.ones(q)
    return np.asarray(((a @ ones) * (b @ ones) - (a * b) @ ones) / (q * (q - 1)))
