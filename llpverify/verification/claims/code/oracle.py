"""The oracle: its counts, and the law of a row."""

from typing import Any

import numpy as np
from scipy.special import chdtri, log_ndtr, ndtri_exp

from llpverify.problems import Problem
from llpverify.problems.arrays import Floats
from llpverify.verification import Checks, Function, Trial, at_least, at_most, claim, equal, rate_of
from llpverify.verification.comparisons import Options
from llpverify.verification.sampling import (
    FAR_FROM_THE_ORIGIN,
    ILL_CONDITIONED,
    draw_problem,
    whitened_bags,
)
from llpverify.verification.strategies import bag_types, gaussians, parameters

HARD_CASES: list[dict[str, Any]] = [
    {"q": 2, "k": 1, "d": 2, "ell": -0.5, "condition": 10, "shift": 3},
    {"q": 50, "k": 49, "d": 2, "ell": 1},
    {"q": 300, "k": 1, "d": 2, "ell": -1},
    {"q": 4, "k": 2, "d": 24, "ell": 1, "condition": 10, "shift": 3},
    *({"q": 3, "k": 1} | shape for shape in [*ILL_CONDITIONED, FAR_FROM_THE_ORIGIN]),
    *({"q": 3, "k": 2, "d": 2, "ell": ell, "condition": 4} for ell in (4.5, -4.5, 9, -9, 30, -30)),
]


@claim(
    "oracle-counts",
    "Definition 1.2",
    formula=r"\sum_{x \in B} f(x) = k",
    form="printed",
    over=parameters(bag_types(), gaussians()),
    corners=HARD_CASES,
    examples=12,
)
def counts(trial: Trial, sample_bags: Function, q: int, k: int, **shape: Any) -> Checks:
    """Every bag has exactly k positive rows, and no row comes twice, even across calls."""
    problem = draw_problem(trial, shape)
    sizes = (1, q, trial.size(1000 / q), trial.size(1000 / q), trial.size(6000 / q))
    z = np.concatenate([whitened_bags(trial, sample_bags, problem, m, q, k) for m in sizes])
    # Whitening at condition 1e7 leaves some 1e-9 of rounding; a row this close may be either.
    margin, doubt = z[..., 0] - problem.ell, 1e-7 * (1 + abs(problem.ell))
    margin[abs(margin) < doubt] = 0
    yield at_most("most positive rows in a bag", (margin > 0).sum(axis=1).max(), k)
    yield at_least("fewest positive rows in a bag", (margin >= 0).sum(axis=1).min(), k)
    rows = z.reshape(-1, problem.dim)
    repeats = len(rows) - len(np.unique(rows[:, 0] + 1j * rows[:, 1]))
    yield equal("repeated rows", repeats, 0)


@claim(
    "oracle-law",
    "Definition 1.2",
    formula=r"\Pr[g > t \mid f = 1] = \frac{1 - \Phi(t)}{1 - \Phi(\ell)},\quad "
    r"z_\perp \mid f \sim N(0, I)",
    form="printed",
    over=parameters(bag_types(), gaussians()),
    corners=HARD_CASES,
    examples=4,
)
def law_of_a_row(trial: Trial, sample_bags: Function, q: int, k: int, **shape: Any) -> Checks:
    """Given its label, a row is a truncated Gaussian along the normal and a Gaussian across it.

    Each is checked at quantiles from 0.1% to 99.9%, as a probability.
    """
    problem = draw_problem(trial, shape)
    m = min(22_000 / min(k, q - k), 300_000 / q)
    z = whitened_bags(trial, sample_bags, problem, trial.size(m), q, k).reshape(-1, problem.dim)
    shares = np.array([0.001, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 0.999])
    for name, sign, count in (("positive", 1, k), ("negative", -1, q - k)):
        rows = z.compress(sign * (z[:, 0] - problem.ell) > 0, axis=0)
        if not len(rows):  # The other class, and oracle-counts, will show that.
            continue
        # The rare class of a large, lopsided bag can only be seen more coarsely.
        options = Options(scale=1, resolution=max(0.03, 4.5 / np.sqrt(m * count)))
        along = -ndtri_exp(np.log(shares) + log_ndtr(-sign * problem.ell))
        across = -ndtri_exp(np.log(shares))
        lengths = np.einsum("ij,ij->i", rows[:, 1:], rows[:, 1:])
        for what, values, cuts in (
            ("along the normal", sign * rows[:, 0], along),
            ("across the normal", rows[:, 1], across),
            ("by distance from the normal", lengths, chdtri(problem.dim - 1, shares)),
        ):
            above = rate_of(_count_above(values, cuts), len(rows))
            yield equal(f"share of {name} rows past a quantile {what}", above, shares, **options)


@claim(
    "oracle-tails",
    "Definition 1.2",
    formula=r"\Pr[|z_i| > t] = 2\,(1 - \Phi(t))",
    form="printed",
    examples=1,
)
def far_tails(trial: Trial, sample_bags: Function) -> Checks:
    """No tail is clipped: millions of rows reach as far out as they should, to odds of 1e-5."""
    problem = Problem(np.zeros(3), np.eye(3), [1, 0, 0])
    shares = np.array([1e-3, 2e-4, 5e-5, 2e-5, 1e-5])
    cuts, m = np.sqrt(chdtri(1, shares)), 25_000
    along, across, batches = np.zeros(5), np.zeros(5), trial.size(4)
    for _ in range(batches):
        z = abs(whitened_bags(trial, sample_bags, problem, m, 24, 12))
        along += _count_above(z[..., 0], cuts)
        across += _count_above(z[..., 1:], cuts)
    rows = 24 * m * batches
    yield equal("tail along the normal", rate_of(along, rows), shares, scale=1)
    yield equal("tail across the normal", rate_of(across, 2 * rows), shares, scale=1)


def _count_above(values: Floats, cuts: Floats) -> Floats:
    kept = values[values > cuts.min()]
    return np.array([np.count_nonzero(kept > cut) for cut in cuts], dtype=np.float64)
