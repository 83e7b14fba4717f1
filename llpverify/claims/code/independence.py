"""The oracle: what it must not leak."""

from typing import Any

import numpy as np
from scipy.special import ndtri

from llpverify.claims.sampling import draw_problem, pair_products, residuals, whitened_bags
from llpverify.claims.strategies import bag_types, ordinary_gaussians, parameters
from llpverify.engine import Checks, Function, Trial, claim, equal, mean_of, rate_of


@claim(
    "oracle-order",
    "Definition 1.2",
    formula=r"\Pr[f(x_i) = 1] = \frac{k}{q},\quad "
    r"\Pr[f(x_i) = f(x_j) = 1] = \frac{k(k - 1)}{q(q - 1)}",
    over=parameters(bag_types(6), ordinary_gaussians(3)),
    corners=[{"q": q, "k": k, "d": 2} for q, k in ((2, 1), (3, 2), (6, 3), (16, 5))],
    examples=2,
)
def order(trial: Trial, sample_bags: Function, q: int, k: int, **shape: Any) -> Checks:
    """A row's position in its bag tells nothing about its label or its features.

    The paper lists the positive rows first, which would hand the labels to a learner.
    """
    problem = draw_problem(trial, shape)
    z = whitened_bags(trial, sample_bags, problem, trial.size(max(40_000, 200_000 / q)), q, k)
    labels, p = (z[..., 0] > problem.ell).astype(np.float64), k / q
    both, m = labels.T @ labels, len(z)
    yield equal("positives at a position", rate_of(np.diag(both), m), p, scale=1)
    pairs = rate_of(both[np.triu_indices(q, 1)], m)
    yield equal("positives at two positions", pairs, p * (k - 1) / (q - 1), scale=1)
    successive = rate_of((labels[: m - 1 : 2] * labels[1::2]).sum(axis=0), m // 2)
    yield equal("positives at one position of two bags", successive, p * p, scale=1)
    e = residuals(problem.ell, z[:, [0, -1]])
    trend = np.hstack([e[:, 0] - e[:, 1], abs(e[:, 0]) - abs(e[:, 1])])
    yield equal("first row less last row", mean_of(trend), 0, scale=3)


@claim(
    "oracle-independence",
    "Definition 1.2",
    formula=r"\mathrm{Cov}(x_i, x_j \mid \text{labels}) = 0",
    form="printed",
    over=parameters(bag_types(6), ordinary_gaussians(3)),
    corners=[{"q": 2, "k": 1, "d": 2}, {"q": 5, "k": 3, "d": 2, "ell": 6}],
    examples=2,
)
def independence(trial: Trial, sample_bags: Function, q: int, k: int, **shape: Any) -> Checks:
    """Given their labels, the rows are independent: within a bag, and from bag to bag."""
    problem = draw_problem(trial, shape)
    m = 2 * trial.size(max(40_000 / (q - 1), 20_000))
    e = residuals(problem.ell, whitened_bags(trial, sample_bags, problem, m, q, k))
    along, across = e[..., 0].copy(), e[..., 1].copy()
    size = abs(across) - np.sqrt(2 / np.pi)
    features = [(along, along), (across, across), (along, across), (size, size)]
    within = np.column_stack([pair_products(a, b) for a, b in features])
    yield equal("correlation of two rows of a bag", mean_of(within), 0, scale=1)
    mixed = np.column_stack([(along * across).mean(axis=1), (along * size).mean(axis=1)])
    yield equal("correlation of along and across", mean_of(mixed), 0, scale=1)
    same_place = np.einsum("mqd,mqd->md", e[::2], e[1::2]) / q
    yield equal("correlation of successive bags", mean_of(same_place), 0, scale=1)


@claim(
    "oracle-totals",
    "Definition 1.2",
    formula=r"\frac{1}{\sqrt{mq}} \sum_x z_\perp \sim N(0, I)",
    form="printed",
    over=parameters(bag_types(6), ordinary_gaussians(3)),
    examples=1,
)
def totals(trial: Trial, sample_bags: Function, q: int, k: int, **shape: Any) -> Checks:
    """The total over one call varies as that of independent rows does.

    Stratified or antithetic draws have the right law row by row, but totals that vary too little.
    """
    problem = draw_problem(trial, shape)
    calls = [whitened_bags(trial, sample_bags, problem, 8, q, k) for _ in range(trial.size(750))]
    z = np.array(calls)
    e = residuals(problem.ell, z)
    outwards = e[..., :1] * np.sign(z[..., :1] - problem.ell)
    sums = np.concatenate([e, outwards], axis=-1).sum(axis=(1, 2)) / np.sqrt(8 * q)
    small = rate_of(abs(sums) < ndtri(0.625))
    # 0.02 allows for the skew of a sum of 16 or more rows, which is not quite Gaussian.
    yield equal("calls with a small total", small, 0.25, scale=1, rtol=0.02, resolution=0.1)
