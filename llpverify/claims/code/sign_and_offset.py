"""The learners' last steps: the sign and the offset."""

from typing import Any

import numpy as np

from llpverify.claims.learners import search_noise
from llpverify.claims.sampling import BAGS_FOR_A_SEARCH, draw_problem, our_bags
from llpverify.claims.strategies import (
    bag_types,
    conditions,
    dimensions,
    gaussians,
    ordinary_gaussians,
    parameters,
)
from llpverify.claims.transcription import best_planes, satisfied
from llpverify.engine import Checks, Function, Trial, at_most, claim, equal, mean_of, rate_of

RUNS = 60, 200
"""So many runs without a failure rule out that one in 10 fails, and one in 33."""


@claim(
    "lemma-4.2",
    "Lemma 4.2",
    formula=r"\mathrm{BagErr}(h^*) \le \min_{\pm} \mathrm{BagErr}(\mathrm{pos}(\pm\hat r^T x)) "
    r"+ 5/\sqrt{s}",
    form="reconstructed",
    over=parameters(bag_types(balanced=False), d=dimensions(3), condition=conditions(100)),
    corners=[
        {"q": q, "k": k, "d": d} for q, k, d in ((3, 1, 10), (3, 2, 2), (7, 4, 4), (30, 9, 2))
    ],
    examples=1,
)
def sign(trial: Trial, learn_centered: Function, q: int, k: int, **shape: Any) -> Checks:
    """Of ±r̂, Algorithm 2 returns the one with the lower bag error, up to sampling noise.

    With Theorem 2.2 that is the lemma. A learner may judge the sign on s = m/4 of the bags.
    """
    m, shortfalls = 400, []
    for _ in range(trial.size(*RUNS)):
        bags = our_bags(trial, draw_problem(trial, shape), m, q, k)
        normal = learn_centered(bags, k, trial.rng)
        shortfalls.append(satisfied(bags, k, -normal) - satisfied(bags, k, normal))
    yield from _rarely_beaten("by the other sign", shortfalls, m)


@claim(
    "lemma-C.2",
    "Lemma C.2",
    formula=r"\mathrm{BagErr}(h^*) \le \min_{\pm, c} "
    r"\mathrm{BagErr}(\mathrm{pos}(\pm\hat r^T x + c)) + 5/\sqrt{s}",
    form="corrected",
    over=parameters(bag_types(), ordinary_gaussians(3)),
    corners=[
        {"q": 2, "k": 1, "d": 2, "ell": 1, "shift": 3, "m": BAGS_FOR_A_SEARCH},
        {"q": 3, "k": 1, "d": 2, "ell": -0.5},
        {"q": 3, "k": 2, "d": 2, "ell": 30},
        {"q": 3, "k": 2, "d": 2, "ell": -30},
        {"q": 11, "k": 6, "d": 2, "ell": 0.5},
        {"q": 40, "k": 9, "d": 2, "ell": 1, "shift": 3},
    ],
    examples=1,
)
def offset(
    trial: Trial, learn_general: Function, q: int, k: int, m: int = 1200, **shape: Any
) -> Checks:
    """Along its r̂, Algorithm 4 finds the sign and offset of least bag error, up to sampling noise.

    With Theorem 2.2 that is the lemma. A learner may search on s = m/4 of the bags. On average
    the excess is within 3 (√(e (1 - e)/s) + 1/s), where e is the least bag error: three standard
    errors, and three bags for the gaps between candidates.
    """
    shortfalls, allowed = [], []
    for _ in range(trial.size(*RUNS)):
        bags = our_bags(trial, draw_problem(trial, shape), m, q, k)
        normal, offset = learn_general(bags, k, trial.rng)
        best, _ = best_planes(bags, k, normal)
        shortfalls.append(best - satisfied(bags, k, normal, offset))
        allowed.append(search_noise(best, m))
    yield from _rarely_beaten("by another offset", shortfalls, m)
    excess = mean_of(np.divide(shortfalls, allowed))
    yield at_most("mean excess bag error, over its bound", excess, 1, resolution=0.1)


@claim(
    "balanced-bags",
    "Section 1.4",
    formula=r"k = q/2 \iff \mathrm{BagErr}(1 - f) = 0",
    form="printed",
    over=parameters(bag_types(), gaussians()),
    corners=[{"q": q, "k": q // 2, "d": 2, "ell": 1} for q in (2, 3, 10)],
)
def balanced(trial: Trial, q: int, k: int, **shape: Any) -> Checks:
    """Balanced bags cannot tell f from 1 - f, and any other bag can."""
    problem = draw_problem(trial, shape)
    share = satisfied(our_bags(trial, problem, 50, q, k), k, *problem.target.complement())
    yield equal("bags that 1 - f satisfies", share, 2 * k == q)


def _rarely_beaten(how: str, shortfalls: list[float], m: int) -> Checks:
    """By Hoeffding's inequality, s bags misjudge a difference of 5/√s with odds under 1e-5."""
    beaten = rate_of(np.array(shortfalls) > 5 / np.sqrt(m / 4))
    yield at_most(f"runs clearly beaten {how}", beaten, 1e-5, scale=1, resolution=0.1)
