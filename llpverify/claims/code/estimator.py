"""Algorithm 1, the estimator."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from hypothesis import strategies as st

import theory
from llpverify.arrays import Floats
from llpverify.claims.sampling import (
    DOUBLED_GRID,
    FAR_FROM_THE_ORIGIN,
    GRID,
    ILL_CONDITIONED,
    draw_problem,
    our_bags,
)
from llpverify.claims.strategies import bag_types, dimensions, ordinary_gaussians, parameters
from llpverify.engine import Checks, Function, Trial, at_most, claim, equal, mean_of, rate_of
from llpverify.problems import Problem

NAMES = ("μ_B", "Σ_B", "Σ_D")
RUNS = 48
UNBIASED = (
    r"\mathbb{E}\,\hat\mu_B = \mu_B,\quad \mathbb{E}\,\hat\Sigma_B = \Sigma_B + O(1/m),"
    r"\quad \mathbb{E}\,\hat\Sigma_D = \Sigma_D"
)


@claim(
    "algorithm-1",
    "Algorithm 1",
    formula=UNBIASED,
    form="reconstructed",
    over=parameters(bag_types(5), ordinary_gaussians(3)),
    corners=[
        {"q": 2, "k": 1, "d": 2, "ell": 1, "condition": 10, "shift": 3},
        {"q": 10, "k": 6, "d": 2, "ell": -8},
        {"q": 30, "k": 9, "d": 2},
        *({"q": 4, "k": 1} | shape for shape in [*ILL_CONDITIONED, FAR_FROM_THE_ORIGIN]),
    ],
    examples=2,
)
def unbiased(trial: Trial, estimate_moments: Function, q: int, k: int, **shape: Any) -> Checks:
    """Algorithm 1 estimates μ_B, Σ_B and Σ_D without bias, in every entry after whitening.

    Past q = 10 it asks for less power, since the printed estimator keeps only one row in q.
    """
    problem, m = draw_problem(trial, shape), trial.size(max(1500, 5200 / (q - 1)))
    bags = (our_bags(trial, problem, m, q, k) for _ in range(RUNS))
    runs = [_whitened(problem, estimate_moments(rows, trial.rng)) for rows in bags]
    yield from _centred_on(_exact(problem, q, k), runs, m, 0.03 if q <= 10 else 0.1)


@claim(
    "algorithm-1-grid",
    "Algorithm 1",
    formula=UNBIASED,
    form="reconstructed",
    over=parameters(bag_types(), d=dimensions(20), m=st.integers(100, 500)),
    corners=GRID,
    full_corners=DOUBLED_GRID,
    examples=1,
)
def on_the_grid(trial: Trial, estimate_moments: Function, d: int, q: int, k: int, m: int) -> Checks:
    """On the paper's grid, Algorithm 1 estimates every entry of μ_B, Σ_B and Σ_D without bias."""
    problem = draw_problem(trial, {"d": d, "ell": 0.5, "condition": 10, "shift": 3})
    count = trial.size(max(4, 1000 / m, 40_000 / (m * q)), full=max(8, 4e5 / (m * q)))
    bags = (our_bags(trial, problem, m, q, k) for _ in range(count))
    runs = [_whitened(problem, estimate_moments(rows, trial.rng)) for rows in bags]
    yield from _centred_on(_exact(problem, q, k), runs, m, 0.1)


@claim(
    "lemma-B.2-sampled",
    "Lemma B.2",
    formula=r"\Sigma_D = 2W + \frac{2k(q - k)}{q(q - 1)} D D^T",
    form="reconstructed",
    over=bag_types(5),
    examples=2,
)
def not_gaussian(trial: Trial, estimate_moments: Function, q: int, k: int) -> Checks:
    """On bags that are not Gaussian, Algorithm 1 still finds the moments of Lemma B.2.

    Negative rows are uniform on a square, and positive rows are skewed and correlated.
    """
    mix, m = trial.instance.uniform(-1, 1, (2, 2)) + np.eye(2), trial.size(5000 / (q - 1))

    def bags() -> Floats:
        u = trial.rng.random((m, q, 2))
        positive = trial.rng.permuted(np.tile(np.arange(q) < k, (m, 1)), axis=1)
        return np.where(positive[..., None], (u**2).reshape(-1, 2).dot(mix).reshape(u.shape), u)

    skewed = (np.full(2, 1 / 3) @ mix, 4 / 45 * mix.T @ mix)
    exact = theory.moments_from_classes(np.full(2, 1 / 2), np.eye(2) / 12, *skewed, q, k)
    yield from _centred_on(exact, [estimate_moments(bags(), trial.rng) for _ in range(RUNS)], m)


@claim(
    "lemma-3.1",
    "Lemma 3.1",
    formula=r"\mathbb{E}\,\|\hat\Sigma_B - \Sigma_B\|_F^2 \le "
    r"\frac{2.5}{m}\,\mathbb{E}\,\|z z^T - \Sigma_B\|_F^2",
    form="corrected",
    over=parameters(bag_types(), ordinary_gaussians()),
    corners=[
        {"q": 2, "k": 1, "d": 3, "m": 6000},
        {"q": 2, "k": 1, "d": 16, "m": 60},
        {"q": 50, "k": 35, "d": 3, "ell": 1, "m": 100},
        {"q": 3, "k": 1, "d": 3, "ell": 30, "condition": 100},
        {"q": 3, "k": 1} | FAR_FROM_THE_ORIGIN,
    ],
    examples=2,
)
def accuracy(
    trial: Trial, estimate_moments: Function, q: int, k: int, m: int = 200, **shape: Any
) -> Checks:
    """Each estimate's error falls as 1/√m, and so is within ε λmax once m is of order 1/ε².

    The lemma's O() has no constant. This takes that of one row and one pair from half of the
    bags each, with a quarter to spare, on the whitened Frobenius norm, which bounds the lemma's.
    How the constant grows with ℓ is erratum F3.
    """
    problem = draw_problem(trial, shape)
    exact = _exact(problem, q, k)
    bags = (our_bags(trial, problem, m, q, k) for _ in range(trial.size(RUNS)))
    runs = [_whitened(problem, estimate_moments(rows, trial.rng)) for rows in bags]
    z = problem.whiten(our_bags(trial, problem, 40_000 // q, q, k))
    rows, differences = z - exact[0], z - np.roll(z, 1, axis=1)
    noise = [np.trace(exact[1])] + [
        np.mean(np.vecdot(x, x) ** 2) - np.sum(Sigma**2)
        for x, Sigma in ((rows, exact[1]), (differences, exact[2]))
    ]
    for n, name in enumerate(NAMES):
        errors, bound = (
            m * np.array([np.sum((run[n] - exact[n]) ** 2) for run in runs]),
            2.5 * noise[n],
        )
        yield at_most(f"m × squared error of {name}", mean_of(errors), bound, resolution=0.1)
        wild = rate_of(errors > 50 * bound)  # Markov's inequality.
        yield at_most("runs with 50 times that error", wild, 1 / 50, scale=1, resolution=0.1)


def _exact(problem: Problem, q: int, k: int) -> tuple[Floats, Floats, Floats]:
    identity = np.eye(problem.dim)
    return theory.bag_moments(0 * identity[0], identity, identity[0], -problem.ell, q, k)


def _whitened(problem: Problem, moments: tuple[Floats, Floats, Floats]) -> list[Floats]:
    inverse = np.linalg.inv(problem.factor)
    return [problem.whiten(moments[0]), *(inverse @ Sigma @ inverse.T for Sigma in moments[1:])]


def _centred_on(
    exact: Iterable[Floats], runs: list[Any], m: int, resolution: float = 0.03
) -> Checks:
    """A divisor of m or m - 1, on all of the bags or on half, moves an estimate by at most 2/m."""
    mu_B, Sigma_B, Sigma_D = exact
    row, difference = np.sqrt(np.diag(Sigma_B)), np.sqrt(np.diag(Sigma_D))
    scales = (row, np.outer(row, row), np.outer(difference, difference))
    for n, predicted in enumerate((mu_B, Sigma_B, Sigma_D)):
        estimates = mean_of([run[n] for run in runs])
        yield equal(
            NAMES[n], estimates, predicted, scale=scales[n], rtol=3 / m, resolution=resolution
        )
