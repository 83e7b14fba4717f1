"""The learners on the paper's whole grid.

Any correct learner must pass, and on much of that grid the printed algorithms learn nothing: at
d = q = 50 they would need millions of bags. So these claims use *amplified* bags. Along the normal
they are the oracle's, and across it they have less of the noise that holds the printed algorithms
back. A learner of another kind, which may rely on the oracle's law, gets a second try on the
oracle's own bags. One that is wrong, rather than noisy, fails on both.
"""

import numpy as np
from hypothesis import strategies as st

import theory
from llpverify.claims.learners import (
    ALGORITHM_2,
    ALGORITHM_3,
    ALGORITHM_4,
    SPARE,
    Algorithm,
    miss,
    plane,
    runs_in_a_cell,
    search_noise,
    unbalanced,
)
from llpverify.claims.sampling import DOUBLED_GRID, GRID, our_bags
from llpverify.claims.strategies import bag_types, dimensions, parameters
from llpverify.claims.transcription import satisfied
from llpverify.engine import Checks, Function, Trial, at_most, claim, mean_of
from llpverify.engine.declaration import Case
from llpverify.problems import Problem
from llpverify.problems.arrays import Floats

OWN = 0.1
"""In amplified bags for Algorithms 2 and 4, the share of a row's variance across the normal that is
its own. The rest is common to its bag, so Σ_B stays and ρ falls from 2 to 0.2 in those directions.
"""

SPECTRAL_BOUND = r"\mathbb{E}\,\alpha \le 1.25 \arctan\sqrt{\frac{1.5\,(d - 1)}{m/4 - d}}"


def _spectral_bound(d: int, m: int) -> float:
    """The angle of the printed estimator on a quarter of the amplified bags, with room to spare.

    To first order, each of the d - 1 directions adds (1 - κ1) ρ (ρ + 0.2)/(ρ - 0.2)² over the bags
    to tan² α. That is under 1.5 for |ℓ| ≤ 0.5. As in least squares, d of the bags are used up.
    """
    return float(SPARE * np.arctan(np.sqrt(1.5 * (d - 1) / (m / 4 - d))))


def _splittable(grid: list[Case]) -> list[Case]:
    """A learner may estimate Σ_B from a quarter of the bags, which must then be well over d."""
    return [cell | {"m": max(cell["m"], 10 * cell["d"])} for cell in grid]


@claim(
    "algorithm-2-grid",
    "Algorithm 2, Theorem 1.4",
    formula=SPECTRAL_BOUND,
    over=parameters(bag_types(4), d=dimensions(8), m=st.just(1000)),
    corners=_splittable(GRID),
    full_corners=_splittable(DOUBLED_GRID),
    examples=1,
)
def centred(trial: Trial, learn_centered: Function, d: int, q: int, k: int, m: int) -> Checks:
    """On the paper's grid, Algorithm 2 finds the normal of amplified bags, and the better sign.

    The bound on the angle α is that of the printed estimator on a quarter of the bags, with a
    quarter to spare. The sign is judged as in Lemma 4.2.
    """
    bound = _spectral_bound(d, m)
    yield from _finds(trial, ALGORITHM_2, learn_centered, (OWN, 1 - OWN), bound, d, q, k, m)


@claim(
    "algorithm-3-grid",
    "Algorithm 3, Theorem 1.3",
    formula=r"\mathbb{E}\,\alpha \le 1.25 \sqrt{\frac{d - 1}{8m}}",
    over=parameters(bag_types(4, balanced=False), d=dimensions(8), m=st.just(1000)),
    corners=unbalanced(GRID),
    full_corners=unbalanced(DOUBLED_GRID),
    examples=1,
)
def standard(trial: Trial, learn_mean: Function, d: int, q: int, k: int, m: int) -> Checks:
    """On the paper's grid, Algorithm 3 finds the normal of amplified bags, and the better sign.

    Across the normal these bags have the spread |η|/4. The bound on the angle α is that of one row
    from each of half the bags, with a quarter to spare.
    """
    variance = float(theory.eta(q, k) / 4) ** 2
    bound = SPARE * np.sqrt((d - 1) / (m / 2)) / 4
    yield from _finds(trial, ALGORITHM_3, learn_mean, (variance, 0), bound, d, q, k, m)


@claim(
    "algorithm-4-grid",
    "Algorithm 4, Theorem 1.5",
    formula=SPECTRAL_BOUND,
    over=parameters(bag_types(4), d=dimensions(8), m=st.just(1000)),
    corners=_splittable(GRID),
    full_corners=_splittable(DOUBLED_GRID),
    examples=1,
)
def general(trial: Trial, learn_general: Function, d: int, q: int, k: int, m: int) -> Checks:
    """On the paper's grid, Algorithm 4 finds the normal of amplified bags, and the best offset.

    The bound on the angle α is as for Algorithm 2, at ℓ = 0.5. The sign and the offset are judged
    as in Lemma C.2.
    """
    bound = _spectral_bound(d, m)
    yield from _finds(trial, ALGORITHM_4, learn_general, (OWN, 1 - OWN), bound, d, q, k, m)


def _finds(
    trial: Trial,
    algorithm: Algorithm,
    learn: Function,
    variances: tuple[float, float],
    bound: float,
    d: int,
    q: int,
    k: int,
    m: int,
) -> Checks:
    angles, excesses = [], []
    for _ in range(runs_in_a_cell(trial, d, q, m)):
        problem = algorithm.problem(trial, d)
        bags = _amplified(trial, problem, m, q, k, *variances)
        normal, offset = plane(learn(bags, k, trial.rng))
        best, _ = algorithm.place(bags, k, normal)
        excesses.append((best - satisfied(bags, k, normal, offset)) / search_noise(best, m))
        angle = miss(problem, normal).angle
        if angle > bound:
            normal, _ = plane(learn(our_bags(trial, problem, m, q, k), k, trial.rng))
            angle = min(angle, miss(problem, normal).angle)
        angles.append(angle)
    yield at_most("mean angle to ±r*", mean_of(angles), bound, resolution=0.1)
    yield at_most("mean excess bag error, over its bound", mean_of(excesses), 1, resolution=0.1)


def _amplified(
    trial: Trial, problem: Problem, m: int, q: int, k: int, own: float, common: float
) -> Floats:
    """Across the normal, a whitened row is noise of its own plus noise common to its bag."""
    along, across = problem.factor[:, :1], problem.factor[:, 1:]
    narrow = Problem(problem.mean, along @ along.T + own * across @ across.T, *problem.target)
    bags = our_bags(trial, narrow, m, q, k)
    if common:
        bags += (np.sqrt(common) * trial.rng.standard_normal((m, len(across.T))) @ across.T)[
            :, None
        ]
    return bags
