"""What the claims about samplers, estimators and learners share: cases, bags and scores."""

from itertools import product

import numpy as np

import theory
from llpverify.arrays import Floats
from llpverify.engine import Function
from llpverify.engine.declaration import Case, Trial
from llpverify.problems import Problem, fixed_count_bags, shaped_problem

BAGS_FOR_A_SEARCH = 4000
"""About as many as Algorithm 4 gets, since its offset search as printed takes quadratic time."""

ILL_CONDITIONED: list[Case] = [
    {"d": 3, "condition": 1e7},
    {"d": 2, "condition": 1e6, "smallest": 1e-6},
]
FAR_FROM_THE_ORIGIN: Case = {"d": 2, "ell": 0.5, "condition": 4, "shift": 1e8}

PAPERS_BAGS = [(2, 1), (3, 1), (10, 5), (10, 8), (50, 25), (50, 35)]
GRID: list[Case] = [
    {"d": d, "q": q, "k": k, "m": m}
    for d, (q, k), m in product(
        (10, 50), sorted([*PAPERS_BAGS, (10, 1), (50, 1), (50, 49)]), (100, 2000)
    )
    if (d, k, m) != (50, 49, 2000)  # The costliest size is already met with k = 1, 25 and 35.
]
"""The grid of the paper's experiments at its fewest and its most bags, and lopsided bags too."""

DOUBLED_GRID: list[Case] = [
    {"d": d, "q": q, "k": k, "m": min(m, 20_000_000 // (q * d))}
    for d, (q, k), m in product(
        (10, 100), ((2, 1), (3, 2), (20, 7), (100, 1), (100, 50), (100, 99)), (200, 4000)
    )
]
"""What the full level adds: twice the features, the rows and the bags, in at most 160 MB."""


def draw_problem(trial: Trial, shape: Case) -> Problem:
    """A problem with these keywords of ``shaped_problem``; the same on a confirmation run."""
    return shaped_problem(rng=trial.instance, **shape)


def our_bags(trial: Trial, problem: Problem, m: int, q: int, k: int) -> Floats:
    """Estimators and learners get our oracle, so that a finding is about them alone."""
    return fixed_count_bags(problem, m, q, k, trial.rng).rows


def whitened_bags(
    trial: Trial, sample_bags: Function, problem: Problem, m: int, q: int, k: int
) -> Floats:
    """m bags of the sampler under test, in coordinates where the label is 1 if z[0] > ℓ.

    The coordinates are found afresh, because our own sampler uses those of ``Problem``.
    """
    bags = sample_bags(problem.mean, problem.cov, *problem.target, m, q, k, trial.rng)
    root = np.linalg.cholesky(problem.cov)
    along = root.T @ problem.normal
    axes = np.linalg.qr(along[:, None], mode="complete").Q
    to_whitened = np.linalg.solve(root.T, axes * np.sign(axes[:, 0] @ along))
    centred = (bags - problem.mean).reshape(m * q, problem.dim)
    return np.asarray(centred @ to_whitened).reshape(bags.shape)


def residuals(ell: float, z: Floats) -> Floats:
    """Whitened rows, moved and scaled to have mean 0 and variance 1 given their label."""
    labels = (z[..., 0] > ell).astype(np.intp)
    means, variances = theory.truncated_mean(ell, [0, 1]), theory.truncated_variance(ell, [0, 1])
    e = z.copy()
    e[..., 0] = (z[..., 0] - means[labels]) / np.sqrt(variances)[labels]
    return e


def pair_products(a: Floats, b: Floats) -> Floats:
    """For values of shape (m, q): the mean of a[i] b[j] over the pairs i ≠ j of each bag."""
    q = a.shape[1]
    ones = np.ones(q)
    return np.asarray(((a @ ones) * (b @ ones) - (a * b) @ ones) / (q * (q - 1)))
