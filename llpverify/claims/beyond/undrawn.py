"""Moments sampled without their bags, on which the theorems' claims rest (beyond the paper).

Two samples of moments are compared through 21 statistics, which between them involve every entry:
the sums along the normal, the sizes of the blocks across it, and their products with the mean.
"""

from collections.abc import Iterable

import numpy as np
from hypothesis import strategies as st
from scipy.special import chdtr, chdtri

import theory
from llpverify import reference
from llpverify.algorithms.paper.algorithm1 import Moments
from llpverify.arrays import Floats
from llpverify.claims.sampling import draw_problem, our_bags
from llpverify.claims.strategies import bag_types, ells, log_grid, parameters
from llpverify.engine import Checks, Trial, at_most, claim, equal, mean_of
from llpverify.problems import Problem
from llpverify.problems.undrawn import DRAWN, Oracle, weights

_SHAPE = {"d": 6, "condition": 10, "shift": 2}
_RUNS = 250


@claim(
    "undrawn-moments",
    "Beyond the paper",
    over=parameters(bag_types(4), ell=ells(), m=st.integers(400, 600), pooled=st.booleans()),
    corners=[
        {"q": 3, "k": 1, "ell": 0.5, "m": 4, "pooled": False},
        {"q": 3, "k": 2, "ell": 2, "m": 4, "pooled": True},
    ],
    full_corners=[
        {"q": q, "k": k, "ell": ell, "m": m, "pooled": pooled}
        for q, k, ell, m in ((2, 1, 0, 1500), (20, 1, 10, 1000))
        for pooled in (True, False)
    ],
    examples=1,
)
def like_rows(trial: Trial, q: int, k: int, ell: float, m: int, pooled: bool) -> Checks:
    """`sample_moments` has the distribution of Algorithm 1's estimates from drawn bags.

    The cases have fewer bags than features, and more than `sample_moments` draws.
    """
    problem, runs = draw_problem(trial, _SHAPE | {"ell": ell}), range(trial.size(_RUNS))
    drawn = (
        reference.estimate_moments(our_bags(trial, problem, m, q, k), trial.rng, pooled=pooled)
        for _ in runs
    )
    yield from _alike(
        _undrawn(trial, problem, m, q, k, pooled), _statistics(problem, m, q, k, drawn)
    )


@claim(
    "undrawn-range",
    "Beyond the paper",
    over=parameters(bag_types(), ell=ells(), condition=log_grid(1, 1e6), pooled=st.booleans()),
    full_corners=[{"q": 3, "k": 1, "ell": 0, "condition": 1, "pooled": p} for p in (True, False)],
    examples=1,
)
def up_to_the_limit(trial: Trial, q: int, k: int, pooled: bool, **shape: float) -> Checks:
    """With the most bags that it takes, `sample_moments` has the noise that it has with 10⁶.

    The noise is √m times the distance from the true moments, so rounding would show in it.
    """
    problem = draw_problem(trial, _SHAPE | shape)
    sizes = Oracle(problem, q, k).most_bags(pooled=pooled), 10**6
    yield from _alike(*(_undrawn(trial, problem, m, q, k, pooled) for m in sizes))


@claim(
    "undrawn-central-limit",
    "Beyond the paper",
    formula=r"\sup_t |F(t) - F_{\chi^2_m}(t)| \le 0.003",
    over=parameters(m=log_grid(130, 1e8)),
    examples=3,
)
def central_limit(m: float) -> Checks:
    """The central limit in `sample_moments` moves a probability by at most 0.003.

    That is for the scatter between large bags along the normal, which is exactly χ². The weighted
    sum that stands for it is a difference of two χ², whose distribution is integrated here.
    """
    signed, shares = weights(DRAWN, int(m)), (np.arange(1000) + 0.5) / 1000
    plus, minus = np.sum(signed > 0), np.sum(signed < 0)
    subtracted = chdtri(minus, shares) if minus else np.zeros(1)
    places = (chdtri(int(m), 1 - shares[10::20, None]) - int(m)) / signed[0] + plus - minus
    chances = chdtr(plus, np.maximum(places + subtracted, 0)).mean(axis=1)
    yield at_most("change of a probability", abs(chances - shares[10::20]).max(), 0.003)


def _undrawn(trial: Trial, problem: Problem, m: int, q: int, k: int, pooled: bool) -> Floats:
    trial.note(m=m)
    oracle, runs = Oracle(problem, q, k), range(trial.size(_RUNS))
    found = (Moments(*oracle.moments(m, trial.rng, pooled=pooled)) for _ in runs)
    return _statistics(problem, m, q, k, found)


def _statistics(problem: Problem, m: int, q: int, k: int, found: Iterable[Moments]) -> Floats:
    """A row for each run, from the whitened noise. Σ_D - 2Σ_B shows how the two go together."""
    truth = theory.bag_moments(problem.mean, problem.cov, *problem.target, q, k)
    mean, rows, pairs = (m**0.5 * (np.array(a) - b) for *a, b in zip(*found, truth, strict=True))
    whiten = np.linalg.inv(problem.factor)
    mean = mean @ whiten.T
    columns = [mean[:, 0], mean[:, 1], np.linalg.norm(mean[:, 1:], axis=1)]
    for noise in (whiten @ part @ whiten.T for part in (rows, pairs, pairs - 2 * rows)):
        along, mixed, across = noise[:, 0, 0], noise[:, 0, 1:], noise[:, 1:, 1:]
        columns += [along, along * mean[:, 0], np.vecdot(mixed, mean[:, 1:])]
        columns += [np.vecdot(mixed, mixed), np.linalg.trace(across), (across**2).sum(axis=(1, 2))]
    return np.column_stack(columns)


def _alike(ours: Floats, theirs: Floats) -> Checks:
    """Rank tests of place and of scale: Wilcoxon's, and Ansari and Bradley's."""
    ranks = np.concatenate([ours, theirs]).argsort(axis=0).argsort(axis=0) / (2 * len(ours) - 1)
    for name, scores in (("mean rank", ranks), ("rank from the middle", abs(2 * ranks - 1))):
        first, second = np.split(scores, 2)
        yield equal(f"change of the {name}", mean_of(first - second), 0, scale=1, resolution=0.1)
