"""The sharp error law against Algorithms 2, 3 and 4 (beyond the paper)."""

from math import ceil

import numpy as np
from hypothesis import strategies as st

from llpverify.claims.runs import learn_often
from llpverify.claims.strategies import bag_types, conditions, ells, parameters
from llpverify.engine import Checks, Trial, claim, equal, mean_of
from llpverify.problems import shaped_problem
from theory import sharp


def _law_agrees(
    trial: Trial,
    algorithm: int,
    pooled: bool,
    d: int,
    q: int,
    k: int,
    ell: float = 0.0,
    condition: float = 1.0,
) -> Checks:
    """At an m where the angle is about 0.1, so that the predicted error is under 5%."""
    setting = (d, q, k, ell, algorithm, pooled)
    m = ceil(1e6 * sharp.angle_variance(1e6, *setting) / 0.012)
    shift = 5.0 if algorithm == 4 else 0.0
    problem = shaped_problem(d, trial.instance, ell=ell, condition=condition, shift=shift)
    runs = learn_often(problem, m, q, k, trial.size(1500 / (d - 1)), trial.rng, algorithm, pooled)
    trial.note(m=m)
    within = 0.03 if trial.level == "full" and algorithm != 4 else 0.1
    predicted = sharp.mean_error(m, *setting)
    yield equal("mean error", mean_of(runs.error), predicted, rtol=within, resolution=0.1)


@claim(
    "sharp-law-pooled",
    "Beyond the paper",
    formula=r"\mathbb{E}\tan^2\alpha = \frac{d-1}{m}\,\frac{v + t^2 w/(q-1)}{(1-t)^2}",
    over=parameters(bag_types(5), d=st.integers(3, 6), condition=conditions()),
    corners=[{"q": 20, "k": 10, "d": 3, "condition": 1}],
    full_corners=[{"q": 2, "k": 1, "d": 50, "condition": 1}],
    examples=1,
)
def pooled_law(trial: Trial, q: int, k: int, d: int, condition: float) -> Checks:
    """At an angle of 0.1, the sharp law gives pooled Algorithm 2's mean error within 10%.

    Here α is the whitened angle of r̂, v the variance within a class along the normal,
    w = v + q κ2/2 and t = v/w. The full level shows 3%. docs/bags.md derives the formula.
    """
    yield from _law_agrees(trial, 2, True, d, q, k, condition=condition)


@claim(
    "sharp-law-one-row",
    "Beyond the paper",
    formula=r"\mathbb{E}\tan^2\alpha = \frac{d-1}{m}\,"
    r"\frac{(1-\kappa_1)\,\rho\,(2 + \rho - 2\rho/q)}{(\rho-2)^2}",
    over=parameters(d=st.integers(3, 5)),
    examples=1,
)
def printed_law(trial: Trial, d: int) -> Checks:
    """At an angle of 0.1, the sharp law gives printed Algorithm 2's mean error within 10%.

    Bags of two are the hardest test of it: the row is then always one of the pair. The full
    level shows 3%.
    """
    yield from _law_agrees(trial, 2, False, d, 2, 1)


@claim(
    "sharp-law-mean",
    "Beyond the paper",
    formula=r"\mathbb{E}\tan^2\alpha = \frac{d-1}{\eta^2\, m\, q}",
    over=parameters(q=st.integers(4, 8), d=st.integers(3, 6)),
    examples=1,
)
def mean_law(trial: Trial, q: int, d: int) -> Checks:
    """At an angle of 0.1, the sharp law gives Algorithm 3's mean error within 10%.

    As printed, drop the q. The full level shows 3%.
    """
    for pooled in (True, False):
        yield from _law_agrees(trial, 3, pooled, d, q, 1)


@claim(
    "sharp-law-offset",
    "Beyond the paper",
    formula=r"\mathbb{E}\,\mathrm{error} = \mathbb{E}\,\Pr[\,(g > \ell) \ne "
    r"(g\cos\alpha + y\sin\alpha > \tau)\,]",
    over=parameters(bag_types(4), d=st.integers(3, 6), ell=ells(2), condition=conditions()),
    corners=[{"q": 4, "k": 3, "d": 5, "ell": 3, "condition": 1}],
    examples=1,
)
def offset_law(trial: Trial, q: int, k: int, d: int, ell: float, condition: float) -> Checks:
    """At an angle of 0.1, the sharp law gives pooled Algorithm 4's mean error within 10%.

    That includes the error of the fitted threshold τ.
    """
    yield from _law_agrees(trial, 4, True, d, q, k, ell, condition)


@claim(
    "sharp-law-range",
    "Beyond the paper",
    over=parameters(bag_types(50), d=st.integers(2, 50), ell=ells(8), algorithm=st.just(4)),
    corners=[
        {"q": 2, "k": 1, "d": 2, "ell": 30, "algorithm": 4},
        {"q": 1000, "k": 999, "d": 3, "ell": -30, "algorithm": 4},
        {"q": 10**6, "k": 499_999, "d": 2, "ell": 0, "algorithm": 2},
        {"q": 3, "k": 1, "d": 10**6, "ell": 0, "algorithm": 3},
    ],
    examples=1,
)
def whole_range(q: int, k: int, d: int, ell: float, algorithm: int) -> Checks:
    """From the fewest bags to 10¹², the predicted error is a probability and falls."""
    sizes = np.geomspace(1 if algorithm == 3 else d + 1, 1e12, 4)
    errors = sharp.mean_error(sizes, d, q, k, ell, algorithm)
    yield equal("is a probability", (errors > 0) & (errors < 1), True)
    yield equal("falls", np.diff(errors) < 0, True)
