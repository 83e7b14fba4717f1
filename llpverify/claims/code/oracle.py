"""The oracle: its counts, and the law of a row."""

from math import ceil
from typing import Any

import numpy as np
from hypothesis import strategies as st
from scipy.special import chdtri, log_ndtr, ndtri, ndtri_exp

import theory
from llpverify.arrays import Floats
from llpverify.claims.sampling import (
    DOUBLED_GRID,
    FAR_FROM_THE_ORIGIN,
    GRID,
    ILL_CONDITIONED,
    draw_problem,
    residuals,
    whitened_bags,
)
from llpverify.claims.strategies import bag_types, dimensions, ordinary_gaussians, parameters
from llpverify.engine import (
    Checks,
    Function,
    Trial,
    at_least,
    at_most,
    claim,
    equal,
    mean_of,
    rate_of,
)
from llpverify.engine.comparisons import Options
from llpverify.problems import Problem

SHARES = np.array([0.001, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 0.999])
DIRECTIONS = ("along the normal", "across the normal", "by distance from the normal")

GROUP = 50
"""The bags whose moments are averaged into one sample. It divides every m of the grid."""

HARD_CASES: list[dict[str, Any]] = [
    {"q": 2, "k": 1, "d": 2, "ell": -0.5, "condition": 10, "shift": 3},
    {"q": 50, "k": 49, "d": 2, "ell": 1},
    {"q": 300, "k": 1, "d": 2, "ell": -1},
    {"q": 4, "k": 2, "d": 24, "ell": 1, "condition": 10, "shift": 3},
    *({"q": 3, "k": 1} | shape for shape in [*ILL_CONDITIONED, FAR_FROM_THE_ORIGIN]),
    *(
        {"q": 3, "k": 2, "d": 2, "ell": ell, "condition": 4}
        for ell in (2, -2, 4.5, -4.5, 9, -9, 30, -30)
    ),
]


@claim(
    "oracle-counts",
    "Definition 1.2",
    formula=r"\sum_{x \in B} f(x) = k",
    form="printed",
    over=parameters(bag_types(), ordinary_gaussians()),
    corners=HARD_CASES,
    examples=6,
)
def counts(trial: Trial, sample_bags: Function, q: int, k: int, **shape: Any) -> Checks:
    """Every bag has exactly k positive rows, and no row comes twice, even across calls."""
    problem = draw_problem(trial, shape)
    sizes = (1, q, trial.size(1000 / q), trial.size(1000 / q), trial.size(6000 / q))
    z = np.concatenate([whitened_bags(trial, sample_bags, problem, m, q, k) for m in sizes])
    yield from _right_counts(z, float(theory.ell(problem.mean, problem.cov, *problem.target)), k)


@claim(
    "oracle-law",
    "Definition 1.2",
    formula=r"\Pr[g > t \mid f = 1] = \frac{1 - \Phi(t)}{1 - \Phi(\ell)},\quad "
    r"z_\perp \mid f \sim N(0, I)",
    form="printed",
    over=parameters(bag_types(), ordinary_gaussians()),
    corners=HARD_CASES,
    examples=4,
)
def law_of_a_row(trial: Trial, sample_bags: Function, q: int, k: int, **shape: Any) -> Checks:
    """Given its label, a row is a truncated Gaussian along the normal and a Gaussian across it.

    Each is checked at quantiles from 0.1% to 99.9%, as a probability.
    """
    problem = draw_problem(trial, shape)
    m = min(22_000 / min(k, q - k), 300_000 / q)
    z = whitened_bags(trial, sample_bags, problem, trial.size(m), q, k)
    # The rare class of a large, lopsided bag can only be seen more coarsely.
    resolution = 0.03 if m * min(k, q - k) > 10_000 else 0.1
    yield from _right_quantiles(_past_quantiles(z, problem.ell), resolution)


@claim(
    "oracle-grid",
    "Definition 1.2",
    formula=r"\sum_{x \in B} f(x) = k,\quad x \mid f(x) \sim N(\mu, \Sigma) \mid f",
    form="printed",
    over=parameters(bag_types(), d=dimensions(20), m=st.just(200)),
    corners=GRID,
    full_corners=DOUBLED_GRID,
    examples=1,
)
def on_the_grid(trial: Trial, sample_bags: Function, d: int, q: int, k: int, m: int) -> Checks:
    """On the paper's grid, bags have the right counts, order, law and independence.

    Here ℓ = 0.5. A residual is a whitened row with the mean and the variance of its class removed.
    """
    ell, wanted = 0.5, trial.size(max(2000, 20_000 / q), full=max(16_000, 200_000 / q))
    problem = draw_problem(trial, {"d": d, "ell": ell, "condition": 10, "shift": 3})
    calls = ceil(wanted / m)
    positives, past, moments, firsts = np.zeros(q), np.zeros((2, 4, len(SHARES))), [], []
    for _ in range(calls):
        z = whitened_bags(trial, sample_bags, problem, m, q, k)
        firsts.append(z[..., :2].copy())
        positives += (z[..., 0] > ell).sum(axis=0)
        past += _past_quantiles(z, ell)
        moments.append(_moments(residuals(ell, z)))
    yield from _right_counts(np.concatenate(firsts), ell, k)
    options = Options(scale=1, resolution=0.1)
    yield equal("positives at a position", rate_of(positives, calls * m), k / q, **options)
    yield from _right_quantiles(past, 0.1)
    means, squares, within, between = (mean_of(np.vstack(it)) for it in zip(*moments, strict=True))
    yield equal("mean of a residual", means, 0, **options)
    yield equal("covariance of a residual", squares, np.eye(d)[np.triu_indices(d)], **options)
    yield equal("correlation of two rows of a bag", within, 0, **options)
    yield equal("correlation of successive bags", between, 0, **options)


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


def _right_counts(z: Floats, ell: float, k: int) -> Checks:
    # Rounding leaves a row this close to the plane on either side: 1e-9 after whitening at
    # condition 1e7, and 1e-5 in float32 at ten spreads from the origin.
    margin, rounding = z[..., 0] - ell, 3e-5
    yield at_most("most positive rows in a bag", (margin > rounding).sum(axis=1).max(), k)
    yield at_least("fewest positive rows in a bag", (margin > -rounding).sum(axis=1).min(), k)
    rows = z[..., :2].reshape(-1, 2)
    steps = np.diff(rows[np.argsort(rows[:, 1])], axis=0)
    yield equal("repeated rows", np.count_nonzero((steps[:, 0] == 0) & (steps[:, 1] == 0)), 0)


def _past_quantiles(z: Floats, ell: float) -> Floats:
    """For each class: its rows, and those past each quantile in each of the ``DIRECTIONS``."""
    along, across = z[..., 0].ravel(), z[..., 1].ravel()
    lengths = np.vecdot(z[..., 1:], z[..., 1:]).ravel()
    counts = np.zeros((2, 4, len(SHARES)))
    for label, sign in enumerate((-1, 1)):
        rows = np.flatnonzero(sign * (along - ell) > 0)
        counts[label] = [
            np.full(len(SHARES), len(rows)),
            _count_above(sign * along[rows], -ndtri_exp(np.log(SHARES) + log_ndtr(-sign * ell))),
            _count_above(across[rows], -ndtri(SHARES)),
            _count_above(lengths[rows], chdtri(z.shape[-1] - 1, SHARES)),
        ]
    return counts


def _right_quantiles(counts: Floats, resolution: float) -> Checks:
    for label, (rows, *past) in zip(("negative", "positive"), counts, strict=True):
        if rows.all():  # If a class is missing, the other class and the counts show that.
            for direction, above in zip(DIRECTIONS, past, strict=True):
                name = f"share of {label} rows past a quantile {direction}"
                yield equal(name, rate_of(above, rows), SHARES, scale=1, resolution=resolution)


def _moments(e: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """For each group of bags: the mean, the second moments, and two kinds of correlation."""
    m, q, d = e.shape
    rows, sums = e.reshape(m // GROUP, GROUP * q, d), (np.ones(q) @ e).reshape(-1, GROUP, d)
    scatter, twos = rows.mT @ rows, e.reshape(-1, GROUP // 2, 2, q, d)
    pairs = (sums**2).sum(axis=1) - np.diagonal(scatter, axis1=1, axis2=2)
    return (
        sums.mean(axis=1) / q,
        scatter[:, *np.triu_indices(d)] / (GROUP * q),
        pairs / (GROUP * q * (q - 1)),
        np.einsum("gbqd,gbqd->gd", twos[:, :, 0], twos[:, :, 1]) / (GROUP * q / 2),
    )


def _count_above(values: Floats, cuts: Floats) -> Floats:
    kept = values[values > cuts.min()]
    return np.array([np.count_nonzero(kept > cut) for cut in cuts], dtype=np.float64)
