"""The learners' error: its size, its direction, and its fall with more bags.

The theorems' O() bounds have no constants, and any correct learner must pass. So the yardstick is
the first-order error of the weakest honest reading of the paper: one row and one pair a bag, with
the bags split between the two estimates and the search for the sign or the offset.
"""

from typing import Any

import numpy as np

from llpverify.claims.learners import SPARE, Algorithm, Learner, for_each_learner, miss
from llpverify.claims.sampling import FAR_FROM_THE_ORIGIN, ILL_CONDITIONED, draw_problem, our_bags
from llpverify.engine import Checks, Estimate, at_most, equal, mean_of
from llpverify.workers.clock import clock

EXTREMES = [{"q": 3, "k": 2} | shape for shape in [*ILL_CONDITIONED, FAR_FROM_THE_ORIGIN]]

FEW = 5003
LADDER = (16_387, 30_011, 65_539, 100_003, 200_003)
"""Each is just past a multiple of the usual batch sizes, which leaves a tiny last batch."""

SLOW = 3.0
"""The seconds of a call that ends the climb. The offset search as printed takes quadratic time, so
its next call could take five times as long, and the one after that would count as a hang."""


@for_each_learner(
    "accuracy",
    r"\mathbb{E}\,\alpha \le 1.25\,\alpha_{\text{printed}}",
    over=Algorithm.small_cases,
    corners=[
        *({"q": q, "k": k, "d": d} for q, k, d in ((2, 1, 12), (3, 1, 2), (5, 1, 2))),
        {"q": 2, "k": 1, "d": 8, "ell": -1, "condition": 10, "shift": 3},
        *({"q": 2, "k": 1, "d": 2, "ell": ell} for ell in (-2, 3, -5)),
        *EXTREMES,
    ],
    for_the_mean=[{"q": q, "k": k, "d": d} for q, k, d in ((3, 2, 12), (9, 5, 2), (50, 45, 3))],
    full_corners=[{"q": 10, "k": 4, "d": 2}],
)
def accuracy(learner: Learner, q: int, k: int, **shape: Any) -> Checks:
    """On small bags, Algorithm {n} is as accurate as the printed one on split bags.

    That holds whatever Σ is, with a quarter to spare. The error is the whitened angle α over π,
    and may be twice that with a fitted offset. Balanced bags get the better sign.
    """
    trial, algorithm = learner.trial, learner.algorithm
    from_one_bag = algorithm.weakest_angle(1, shape["d"], q, k, shape.get("ell", 0))
    m, misses = max(2003, int((from_one_bag / 0.3) ** 2)), []
    for _ in range(trial.size(12, full=120)):
        problem = draw_problem(trial, shape)
        misses.append(
            miss(problem, *learner(our_bags(trial, problem, m, q, k), k), flip=2 * k == q)
        )
    (angles, errors), bound = np.array(misses).T, SPARE * from_one_bag / np.sqrt(m)
    yield at_most("mean angle to ±r*", mean_of(angles), bound, resolution=0.1)
    bound *= (2 if algorithm.number == 4 else 1) / np.pi
    yield at_most("mean error", mean_of(errors), bound, resolution=0.1)


@for_each_learner(
    "bias",
    r"\mathbb{E}\,[\cos\alpha\;\sin\alpha\;u_\perp] = O(1/m)",
    over=Algorithm.small_cases,
    corners=[
        {"q": 2, "k": 1, "d": 2, "condition": 4},
        {"q": 3, "k": 1, "d": 3, "condition": 100},
        {"q": 2, "k": 1, "d": 2, "ell": 1, "condition": 4, "shift": 3},
        {"q": 3, "k": 2, "d": 2, "ell": -12, "condition": 4},
        *EXTREMES,
    ],
    for_the_mean=[{"q": 10, "k": 9, "d": 4}, {"q": 8, "k": 1, "d": 2}],
)
def bias(learner: Learner, q: int, k: int, **shape: Any) -> Checks:
    """Algorithm {n} leaves r* by a whitened angle α, in a direction u that averages to zero.

    The oracle is symmetric about the normal, so this finds a bias far below the noise of one run.
    A regulariser breaks the symmetry, so 0.5/√m is allowed: about the pooled algorithm's noise.
    """
    trial, m = learner.trial, 2003
    problem = draw_problem(trial, shape)
    normals = [learner(our_bags(trial, problem, m, q, k), k)[0] for _ in range(trial.size(24))]
    whitened = np.array(normals) @ problem.factor
    across = whitened[:, :1] * whitened[:, 1:] / np.vecdot(whitened, whitened)[:, None]
    allowed = 0.5 / np.sqrt(m)
    yield equal("mean angle across r*", mean_of(across), 0, scale=1, rtol=allowed, resolution=0.1)


@for_each_learner("rate", r"\mathbb{E}\,\Pr[f \ne h] \propto 1/\sqrt{m}")
def rate(learner: Learner) -> Checks:
    """The error of Algorithm {n} keeps falling as 1/√m, to within a factor of 1.5.

    It is measured at 5,003 bags and at 200,003. A function that takes over 3 s on fewer stops
    there, and at the quick level our own stops at 30,011. On the way no run may be wild.
    """
    trial, d, ratios = learner.trial, 9, []
    for m in LADDER[: 2 if learner.is_spared else None]:
        started = clock()
        ratios.append(wildness(learner, m))
        if learner.is_theirs and clock() - started > SLOW:
            break
    yield at_most("greatest error of a run, over its bound", max(ratios), 1)
    # On these bags the printed algorithms have the least noise in which a floor could hide.
    q, k = (4, 3) if learner.algorithm.number == 3 else (2, 1)

    def mean_error(m: int, runs: int) -> float:
        problems = [learner.problem(d) for _ in range(runs)]
        learned = [(p, learner(our_bags(trial, p, m, q, k), k)) for p in problems]
        return float(np.mean([miss(p, *h, flip=2 * k == q).error for p, h in learned]))

    runs, span = trial.size(5), np.log(m / FEW)
    exponent = np.log(mean_error(m, runs) / mean_error(FEW, 4 * runs)) / span
    # An error is the length of d - 1 Gaussians, so its logarithm has the variance 1/(2 (d - 1)).
    measured = Estimate(exponent, np.sqrt((1 + 1 / 4) / runs / (2 * (d - 1))) / span)
    bound = -1 / 2 + np.log(1.5) / span
    yield at_most(
        "power of m in the error", measured, bound, unit="exponent", resolution=0.1 / span
    )

    def ignores_a_half() -> bool:
        bags, seed = our_bags(trial, learner.problem(d), m, q, k), int(trial.rng.integers(2**63))
        return np.array_equal(learner(bags, k, seed)[0], learner(bags[: m // 2], k, seed)[0])

    # A normal that rests on the d bags next to its plane ignores a half once in 2^d runs.
    ignored = all(ignores_a_half() for _ in range(4))
    yield equal("whether half of the bags give the very same normal", ignored, 0)


def wildness(learner: Learner, m: int) -> float:
    """One run's angle, or π times its error, over four times the weakest correct learner's angle.

    From 16,387 bags on, that learner exceeds 1 with odds under 1e-9: to first order it would take
    a χ² of 64 on 4 degrees of freedom.
    """
    problem, q, k = learner.problem(5), 3, 1
    angle, error = miss(problem, *learner(our_bags(learner.trial, problem, m, q, k), k))
    weakest = learner.algorithm.weakest_angle(m, 5, q, k, problem.ell)
    return max(angle, np.pi * float(error)) / (4 * weakest)
