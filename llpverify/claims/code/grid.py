"""The learners on the paper's whole grid, each by its standard.

The *pooled* standard is the error of the pooled algorithm on the same bags. The *printed* one
cannot be: on much of the grid the printed algorithms would need millions of bags. It uses
*amplified* bags, which are the oracle's along the normal, and across it have less of the noise that
holds those algorithms back. A learner of another kind, which may rely on the oracle's distribution,
gets a second try on the oracle's own bags. One that is wrong, rather than noisy, fails on both.
"""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

import theory
from llpverify.arrays import Floats
from llpverify.claims.learners import SPARE, Learner, for_each_learner, miss, search_noise
from llpverify.claims.sampling import DOUBLED_GRID, GRID, our_bags
from llpverify.claims.strategies import parameters
from llpverify.claims.transcription import closest, satisfied
from llpverify.engine import Checks, at_most, mean_of
from llpverify.engine.measurements import ratio_of_means
from llpverify.problems import Problem

ROUNDING = 0.01
"""The share of an error that is allowed for a bag that rounding moves across the plane."""

OWN = 0.1
"""In amplified bags for Algorithms 2 and 4, the share of a row's variance across the normal that is
its own. The rest is common to its bag, so Σ_B stays and ρ falls from 2 to 0.2 in those directions.
"""


@for_each_learner(
    "grid",
    r"\mathbb{E}\,\Pr[f \ne h] \le C\;\mathbb{E}\,\Pr[f \ne h_{\text{pooled}}]",
    over=lambda it: parameters(it.bag_types(4), d=st.integers(10, 16), m=st.just(1009)),
    corners=GRID,
    full_corners=DOUBLED_GRID,
)
def on_the_grid(learner: Learner, d: int, q: int, k: int, m: int) -> Checks:
    """On the paper's grid, Algorithm {n} is as good as its standard: pooled or printed.

    Our own has the pooled algorithm's error (C = 1), on one run a cell at the quick level. So must
    yours on average, with --as-good-as pooled. By default, one that has at most twice that error
    on an easy cell may have 1.5 times that ratio anywhere, and gets at least 10 d bags. Any other,
    and any on lopsided bags too few to learn from, must find the halfspace of amplified bags.
    """
    trial, name = learner.trial, learner.algorithm.function
    if not learner.is_theirs:
        errors, _, pooled = _paired(learner, d, q, k, m, trial.size(1, full=4))
        yield at_most("error, over the pooled algorithm's", errors / pooled, 1, rtol=ROUNDING)
        return
    # A correct learner may estimate Σ_B from a quarter of the bags, which must be well over d.
    splittable, allowed = max(m, 10 * d), _allowed_ratio(learner)
    why = ", which it meets on an easy problem" if allowed and trial.standard == "auto" else ""
    trial.remark(f"held to the {'pooled' if allowed else 'printed'} standard{why}")
    m = m if trial.standard == "pooled" else splittable
    runs = trial.size(count := float(np.clip(1e6 / (m * q * d), 4, 10)), full=2 * count)
    if 0.1 <= k / q <= 0.9 or m >= 100 * d:
        errors, sensible, unlucky = _paired(learner, d, q, k, m, runs)
        figure = f"error of {name}, as a ratio to the pooled algorithm's"
        trial.report(figure, ratio_of_means(errors, sensible))
        if allowed:
            ratio, what = ratio_of_means(errors, unlucky), "mean error, over the pooled algorithm's"
            yield at_most(what, ratio, allowed, rtol=ROUNDING, resolution=0.1)
            return
    yield from _finds_amplified(learner, d, q, k, splittable, runs)


def _allowed_ratio(learner: Learner) -> float | None:
    """The multiple of the pooled error that the learner may have; None by the printed standard.

    On the easy cell a printed algorithm has 3 to 5 times that error, and a pooled one on half of
    its bags 1.4 times. The cell's data are the same for every cell of the grid.
    """
    if learner.trial.standard != "auto":
        return 1.0 if learner.trial.standard == "pooled" else None
    repeatable = learner._replace(trial=replace(learner.trial, rng=learner.trial.instance))
    q, k = (9, 2) if learner.algorithm.number == 3 else (3, 1)
    errors, _, unlucky = _paired(repeatable, 12, q, k, 503, 8)
    ratio = ratio_of_means(errors, unlucky)
    most = float(ratio.value + 3 * ratio.standard_error)
    return 1.5 * max(1, most) if most <= 2 else None


def _paired(learner: Learner, d: int, q: int, k: int, m: int, runs: int) -> Floats:
    """Three errors of each run: the learner's, and the pooled algorithm's on the same bags.

    The second breaks ties by the counts. The third breaks them in the least lucky way, so that on
    no run does a correct pooled learner exceed it.
    """
    errors = []
    for _ in range(runs):
        problem = learner.problem(d)
        bags = our_bags(learner.trial, problem, m, q, k)
        answers = learner.algorithm.pooled(bags, k)
        own, tied = (miss(problem, *h, flip=2 * k == q).error for h in (learner(bags, k), answers))
        errors.append((own, tied[closest(bags, k, answers)], tied.max()))
    return np.array(errors).T


def _finds_amplified(learner: Learner, d: int, q: int, k: int, m: int, runs: int) -> Checks:
    """The angle is at most the weakest correct learner's; the rest is as in Lemmas 4.2 and C.2."""
    trial, angles, excesses = learner.trial, [], []
    if learner.algorithm.number == 3:
        own, common = float(theory.eta(q, k) / 4) ** 2, 0.0
        bound = SPARE * np.sqrt((d - 1) / (m / 2)) / 4
    else:
        # Each of the d - 1 directions adds (1 - κ1) ρ (ρ + 0.2)/(ρ - 0.2)² over the bags to tan² α,
        # which is under 1.5 for |ℓ| ≤ 0.5. As in least squares, d of the bags are used up.
        own, common = OWN, 1 - OWN
        bound = SPARE * np.arctan(np.sqrt(1.5 * (d - 1) / (m / 4 - d)))
    for _ in range(runs):
        problem = learner.problem(d)
        along, across = problem.factor[:, :1], problem.factor[:, 1:]
        narrow = Problem(problem.mean, along @ along.T + own * across @ across.T, *problem.target)
        bags = our_bags(trial, narrow, m, q, k)
        bags += (np.sqrt(common) * trial.rng.standard_normal((m, d - 1)) @ across.T)[:, None]
        normal, offset = learner(bags, k)
        best, _ = learner.algorithm.place(bags, k, normal)
        excesses.append((best - satisfied(bags, k, normal, offset)) / search_noise(best, m))
        angle = miss(problem, normal).angle
        if angle > bound:
            normal, _ = learner(our_bags(trial, problem, m, q, k), k)
            angle = min(angle, miss(problem, normal).angle)
        angles.append(angle)
    yield at_most("mean angle to ±r*", mean_of(angles), bound, resolution=0.1)
    yield at_most("mean excess bag error, over its bound", mean_of(excesses), 1, resolution=0.1)
