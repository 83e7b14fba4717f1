"""The learners against the pooled algorithms.

The pooled algorithms use every row and every pair of a bag. Ours are always held to them, and a
user's with ``--as-good-as pooled``. Otherwise a user's learner is only measured against them.
"""

from hypothesis import strategies as st

from llpverify.claims.learners import (
    ALGORITHM_2,
    ALGORITHM_3,
    ALGORITHM_4,
    Algorithm,
    miss,
    plane,
    runs_in_a_cell,
    unbalanced,
)
from llpverify.claims.sampling import DOUBLED_GRID, GRID, our_bags
from llpverify.claims.strategies import bag_types, parameters
from llpverify.claims.transcription import closest
from llpverify.engine import Checks, Function, Trial, at_most, claim
from llpverify.engine.declaration import Case
from llpverify.engine.measurements import ratio_of_means

FORMULA = r"\mathbb{E}\,\Pr[f \ne h] \le \mathbb{E}\,\Pr[f \ne h_{\text{pooled}}]"


def _telling(grid: list[Case]) -> list[Case]:
    """The cells that are cheap to repeat, less those too lopsided for anything to be learned."""
    return [
        cell
        for cell in grid
        if cell["m"] * cell["q"] * cell["d"] <= 2_000_000
        and (0.1 <= cell["k"] / cell["q"] <= 0.9 or cell["m"] >= 100 * cell["d"])
    ]


@claim(
    "algorithm-2-pooled",
    "Algorithm 2",
    formula=FORMULA,
    over=parameters(bag_types(4), d=st.integers(10, 16), m=st.just(1000)),
    corners=_telling(GRID),
    full_corners=_telling(DOUBLED_GRID),
    examples=1,
)
def centred(trial: Trial, learn_centered: Function, **cell: int) -> Checks:
    """On the same bags, the mean error is no greater than that of the pooled Algorithm 2."""
    yield from _as_good_as(trial, ALGORITHM_2, learn_centered, **cell)


@claim(
    "algorithm-3-pooled",
    "Algorithm 3",
    formula=FORMULA,
    over=parameters(bag_types(4, balanced=False), d=st.integers(10, 16), m=st.just(1000)),
    corners=unbalanced(_telling(GRID)),
    full_corners=unbalanced(_telling(DOUBLED_GRID)),
    examples=1,
)
def standard(trial: Trial, learn_mean: Function, **cell: int) -> Checks:
    """On the same bags, the mean error is no greater than that of the pooled Algorithm 3."""
    yield from _as_good_as(trial, ALGORITHM_3, learn_mean, **cell)


@claim(
    "algorithm-4-pooled",
    "Algorithm 4",
    formula=FORMULA,
    over=parameters(bag_types(4), d=st.integers(10, 16), m=st.just(1000)),
    corners=_telling(GRID),
    full_corners=_telling(DOUBLED_GRID),
    examples=1,
)
def general(trial: Trial, learn_general: Function, **cell: int) -> Checks:
    """On the same bags, the mean error is no greater than that of the pooled Algorithm 4."""
    yield from _as_good_as(trial, ALGORITHM_4, learn_general, **cell)


def _as_good_as(
    trial: Trial, algorithm: Algorithm, learn: Function, d: int, q: int, k: int, m: int
) -> Checks:
    """Judge the learner against the pooled algorithm's least lucky way of breaking a tie.

    So on no run does a correct pooled learner exceed the bound, and the 1% that is allowed is for
    a bag that rounding moves across the plane. The reported ratio breaks ties by the counts.
    """
    errors, sensible, unlucky = [], [], []
    for _ in range(runs_in_a_cell(trial, d, q, m)):
        problem = algorithm.problem(trial, d)
        bags = our_bags(trial, problem, m, q, k)
        errors.append(miss(problem, *plane(learn(bags, k, trial.rng)), flip=2 * k == q).error)
        answers = algorithm.pooled(bags, k)
        tied = miss(problem, *answers, flip=2 * k == q).error
        sensible.append(tied[closest(bags, k, answers)])
        unlucky.append(tied.max())
    name = f"error of {algorithm.function}, as a ratio to the pooled algorithm's"
    trial.report(name, ratio_of_means(errors, sensible))
    if trial.theirs and trial.standard != "pooled":
        yield at_most("error", errors, 1)
        return
    ratio = ratio_of_means(errors, unlucky)
    yield at_most("mean error, over the pooled algorithm's", ratio, 1, rtol=0.01, resolution=0.1)
