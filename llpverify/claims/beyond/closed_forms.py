"""The closed forms of ``theory``, against numerical integration and sampling.

The claims about the paper measure with these, so each is held to a computation that shares no code
with it. A case without ``ell`` tries a function's default.
"""

from math import comb
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from scipy.special import ndtr

import theory
from llpverify.claims.quadrature import RTOL, bag_law, class_error, class_law, class_nodes
from llpverify.claims.sampling import draw_problem
from llpverify.claims.specification import LINE, about_bags, along, class_mean, given_classes
from llpverify.claims.strategies import (
    bag_types,
    ells,
    gaussians,
    grid,
    log_grid,
    ordinary_gaussians,
    parameters,
)
from llpverify.engine import Checks, Function, Trial, claim, equal, rate_of
from llpverify.engine.proofs import Proofs, Real, Steps
from llpverify.problems import Halfspace, iid_bags
from llpverify.scoring import exact_error
from theory import constants, generalisation, tails


@claim(
    "exact-error",
    "Beyond the paper",
    formula=r"\Pr[f \ne h] = 2\,T(\ell, a) + 2\,T(\ell', a') + [\ell\ell' < 0]",
    over=parameters(gaussians(4, 2), turn=log_grid(0.01, 10), move=grid(-2, 2, 10)),
    examples=8,
)
def on_fresh_rows(trial: Trial, turn: float, move: float, **shape: Any) -> Checks:
    """Two Owen's T terms give the share of fresh rows on which two halfspaces disagree.

    Every learner here is scored by this closed form, so no test sample is needed.
    """
    problem = draw_problem(trial, shape)
    normal = problem.normal + turn * trial.instance.standard_normal(problem.dim)
    offset = move * np.sqrt(normal @ problem.cov @ normal) - normal @ problem.mean
    other = Halfspace(normal, float(offset))
    rows, labels = iid_bags(problem, trial.size(40_000), 1, trial.rng)
    differ = rate_of(other.labels(rows[:, 0]) != labels[:, 0])
    yield equal("disagreement", differ, exact_error(problem, other), scale=1)


@claim(
    "class-errors",
    "Beyond the paper",
    formula=r"\Pr[h = 0 \mid f = 1] = \mathbb{E}\left[\Phi\left(\frac{\ell' - g\cos\alpha}"
    r"{\sin\alpha}\right) \mid g > \ell\right]",
    over=parameters(ordinary_gaussians(), angle=grid(0.01, 3.14), other_ell=ells()),
    corners=[
        {"d": 2, "ell": ell, "angle": angle, "other_ell": other}
        for ell, other in ((0, 0), (0, 0.5), (-0.5, 0), (1, 1), (4.9, 4), (-4.9, -4))
        for angle in (0.1, 3)
    ],
    examples=30,
)
def two_planes(trial: Trial, angle: float, other_ell: float, **shape: Any) -> Checks:
    """The angle between two halfspaces, and their errors, agree with numerical integration."""
    problem, ell = draw_problem(trial, shape), shape["ell"]
    gaussian, length = (problem.mean, problem.cov), 3
    turned = length * np.r_[np.cos(angle), np.sin(angle), np.zeros(problem.dim - 2)]
    normal = np.linalg.solve(problem.factor.T, turned)
    offset = -length * other_ell - normal @ problem.mean
    yield equal("ℓ", other_ell, theory.ell(*gaussian, normal, offset), scale=1, rtol=RTOL)
    found = theory.whitened_angle(problem.cov, problem.normal, normal)
    yield equal("angle", angle, found, rtol=RTOL)
    errors = np.array([class_error(angle, ell, other_ell, label) for label in (1, 0)])
    stated = generalisation.class_errors(angle, ell, other_ell)
    # These are good to 1e-16 over the mass of a class, which is at least 5e-7.
    yield equal("class errors", errors, stated, scale=1, rtol=RTOL)
    stated_too = [
        theory.whitened_disagreement(angle, ell, other_ell),
        theory.disagreement(*gaussian, *problem.target, normal, offset),
    ]
    yield equal("disagreement", errors @ ndtr([-ell, ell]), stated_too, scale=1, rtol=RTOL)


def _moments_of_a_row() -> Proofs:
    def steps(p: Real, ell: Real) -> Steps:
        row, gap = along(2, 2 * p, ell), class_mean(ell, 1) - class_mean(ell, 0)
        yield theory.mean_gap(ell) == gap
        yield constants.row_mean(p, ell) == row.mean == gap * (p - 1 + ndtr(ell))
        yield constants.row_variance(p, ell) == row.of_row
        yield constants.within_class_variance(p, ell) == row.of_row - p * (1 - p) * gap**2

    def defaults(q: Real, k: Real) -> Steps:
        weights = q, k, 0
        calls: list[tuple[tuple[Real, ...], list[Function]]] = [
            ((1,), [constants.row_mean, constants.row_variance, constants.within_class_variance]),
            ((q, k), [theory.kappa1, theory.kappa2, theory.kappa3]),
            ((q, k, 1), [theory.theta, theory.flipped_kappa2]),
            ((1, q, k), [theory.rho]),
            ((weights,), [theory.mixture_kappa2]),
            ((1, weights), [theory.mixture_rho]),
        ]
        for at, functions in calls:
            yield all(f(*at) == f(*at, 0) for f in functions)

    yield from about_bags("Δ, E g_B, Var g_B and W", steps, p="[0, 1]", ell=LINE)
    yield given_classes("ℓ is 0 unless it is given", defaults, q=3, k=1)


@claim(
    "bag-law",
    "Beyond the paper",
    formula=r"\mathbb{E}\,g_B = \Delta\,(p - 1 + \Phi(\ell)),"
    r"\quad \mathrm{Var}\,g_B = W + p(1 - p)\Delta^2",
    over=parameters(bag_types(50), ell=ells(12)),
    corners=[{"q": 3, "k": 1}, {"q": 9, "k": 1, "ell": 8.05}, {"q": 5, "k": 4, "ell": -30}],
    examples=30,
    proof=_moments_of_a_row,
)
def along_the_normal(trial: Trial, q: int, k: int, **at: float) -> Checks:
    """A row of a bag has that mean and that variance along the normal, for any ℓ.

    The check holds the moments of a class and of a bag against numerical integration.
    """
    ell, share = at.get("ell", 0), k / q
    law, negative, positive = bag_law(q, k, ell), class_law(ell, 0), class_law(ell, 1)
    within = share * positive.variance + (1 - share) * negative.variance
    squares = [it.variance + it.mean**2 for it in (negative, positive)]
    kappa2, weights = law.of_difference - 2 * law.of_row, np.arange(q + 1) == k
    pairs: dict[str, tuple[ArrayLike, ArrayLike]] = {
        "class mean": (positive.mean - ell, theory.truncated_mean(ell) - ell),
        "class mean squares": (squares, theory.truncated_second_moment(ell, [0, 1])),
        "class variance": (positive.variance, theory.truncated_variance(ell)),
        "Δ": (positive.mean - negative.mean, theory.mean_gap(ell)),
        "W": (within, constants.within_class_variance(share, **at)),
        "Var g_B": (
            law.of_row,
            [constants.row_variance(share, **at), 1 - theory.kappa1(q, k, **at)],
        ),
        "κ2": (
            kappa2,
            [
                theory.kappa2(q, k, **at),
                theory.mixture_kappa2(weights, **at),
                theory.flipped_kappa2(q, k, 0, **at),
            ],
        ),
        "ρ": (law.rho(0.5), [theory.rho(0.5, q, k, **at), theory.mixture_rho(0.5, weights, **at)]),
    }
    for name, (integral, closed_form) in pairs.items():
        yield equal(name, integral, closed_form, rtol=RTOL)
    means = [theory.eta(q, k, **at), constants.row_mean(share, **at)]
    yield equal("E g_B", law.mean, means, scale=1, rtol=RTOL)
    problem = draw_problem(trial, {"d": 3, "ell": ell, "condition": 10, "shift": 2})
    stated = theory.bag_moments(problem.mean, problem.cov, *problem.target, q, k)
    for name, moment, formula in zip(stated._fields, law.moments(problem), stated, strict=True):
        yield equal(name, moment, formula, scale=abs(moment).max(), rtol=RTOL)


@claim(
    "tail-law",
    "Beyond the paper",
    formula=r"\Pr[a < X \le b] = p \Pr[a < g \le b \mid g > \ell]"
    r" + (1 - p) \Pr[a < g \le b \mid g \le \ell]",
    over=parameters(ell=ells(4), share=grid(0, 1, 10), centre=grid(-4, 4, 10), t=grid(0, 4, 10)),
    corners=[{"ell": 30, "share": 0.5, "centre": 15, "t": 15.02}],
    examples=30,
)
def masses(ell: float, share: float, centre: float, t: float) -> Checks:
    """The mass that a row has in an interval, and beyond it, agree with numerical integration."""

    def inside(lower: float, upper: float) -> float:
        classes = (class_nodes(ell, label, [lower, upper]) for label in (1, 0))
        each = [chances @ ((lower < g) & (g <= upper)) for g, chances in classes]
        return float(np.dot([share, 1 - share], each))

    ends = centre - t, centre + t
    yield equal("mass", inside(*ends), tails.mass(*ends, share, ell), scale=1, rtol=RTOL)
    stated = [tails.tail(t, share, ell, centre), tails.tail(t, share, ell)]
    yield equal("tail", [1 - inside(*ends), 1 - inside(-t, t)], stated, scale=1, rtol=RTOL)


@claim(
    "binomial-law",
    "Beyond the paper",
    formula=r"\Pr[X_1 = X_2] = \sum_j \Pr[X_1 = j] \Pr[X_2 = j]",
    over=parameters(u=st.integers(0, 12), v=st.integers(1, 12), p1=grid(0, 1), p2=grid(0, 1)),
    corners=[{"u": u, "v": v, "p1": 1, "p2": 0.5} for u, v in ((0, 1), (1, 0), (3, 5))],
    examples=30,
)
def two_binomials(u: int, v: int, p1: float, p2: float) -> Checks:
    """The chance that two binomials differ, and so the bag error, agree with a literal sum."""

    def chance(n: int, p: float, j: int) -> float:
        return comb(n, j) * p**j * (1 - p) ** (n - j)

    same = sum(chance(u, p1, j) * chance(v, p2, j) for j in range(min(u, v) + 1))
    stated = [
        generalisation.binomials_differ(u, p1, v, p2),
        generalisation.bag_error(u + v, u, p1, p2),
    ]
    yield equal("chance to differ", 1 - same, stated, scale=1)
