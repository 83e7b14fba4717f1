"""The three theorems, end to end.

Their O() bounds have no constants, and any correct learner must pass. So the yardstick is the
first-order error of the weakest honest reading of the paper: one row and one pair a bag, with the
bags split between the two estimates and the search for the sign or the offset.
"""

from typing import Any

import numpy as np

import theory
from llpverify import reference
from llpverify.claims.learners import SPARE, miss, plane, printed_angle
from llpverify.claims.sampling import (
    FAR_FROM_THE_ORIGIN,
    ILL_CONDITIONED,
    draw_problem,
    our_bags,
)
from llpverify.claims.strategies import (
    bag_types,
    conditions,
    dimensions,
    ells,
    gaussians,
    ordinary_gaussians,
    parameters,
)
from llpverify.engine import Checks, Function, Trial, at_most, claim, equal, mean_of, rate_of
from llpverify.problems.arrays import Floats
from llpverify.problems.instances import covariance


@claim(
    "theorem-1.3",
    "Theorem 1.3",
    formula=r"\mathbb{E}\,\Pr[f \ne h] \le \frac{C}{|\eta|}\sqrt{\frac{d - 1}{m}}",
    form="corrected",
    over=parameters(bag_types(6, balanced=False), d=dimensions()),
    corners=[
        {"q": q, "k": k, "d": d} for q, k, d in ((3, 1, 2), (3, 2, 12), (9, 5, 2), (50, 45, 3))
    ],
    examples=1,
)
def standard(trial: Trial, learn_mean: Function, q: int, k: int, d: int) -> Checks:
    """Under N(0, I) and with unbalanced bags, Algorithm 3 learns the halfspace.

    The bound is the error of one row from each of half the bags, with C = 1.25 √2/π. It grows as
    η shrinks (F2).
    """
    m = 24_000 // q
    angle = np.sqrt((d - 1) / (m / 2)) / abs(theory.eta(q, k))
    yield from _learns(trial, learn_mean, m, q, k, {"d": d}, angle)


@claim(
    "theorem-1.4",
    "Theorem 1.4",
    formula=r"\mathbb{E}\,\Pr[f \ne h] \le \frac{C}{\rho^* - 2}"
    r"\sqrt{\frac{(d - 1)(1 - \kappa_1)\rho^*(\rho^* + 2)}{m}}",
    form="reconstructed",
    over=parameters(bag_types(4), d=dimensions(3), condition=conditions(100)),
    corners=[
        {"q": 2, "k": 1, "d": 2, "condition": 4},
        {"q": 2, "k": 1, "d": 12, "condition": 10},
        {"q": 3, "k": 1, "d": 2, "condition": 10},
        {"q": 6, "k": 2, "d": 2, "condition": 30},
        *({"q": 3, "k": 2} | shape for shape in ILL_CONDITIONED),
    ],
    full_corners=[{"q": 10, "k": 4, "d": 2, "condition": 30}],
    examples=1,
)
def centred(trial: Trial, learn_centered: Function, q: int, k: int, **shape: Any) -> Checks:
    """Under N(0, Σ), Algorithm 2 learns the halfspace, up to a flip if the bags are balanced.

    The bound is the error of the printed estimator on a quarter of the bags, whatever Σ is, with
    C = 2.5/π and ρ* = ρ(r*).
    """
    m, angle = _plan(q, k, shape, 48_000 / (q * shape["d"]))
    yield from _learns(trial, learn_centered, m, q, k, shape, angle)


@claim(
    "theorem-1.5",
    "Theorem 1.5",
    formula=r"\mathbb{E}\,\Pr[f \ne h] \le \frac{2C}{\rho^* - 2}"
    r"\sqrt{\frac{(d - 1)(1 - \kappa_1)\rho^*(\rho^* + 2)}{m}}",
    form="corrected",
    over=parameters(bag_types(3), ordinary_gaussians(3), ell=ells(1)),
    corners=[
        {"q": 2, "k": 1, "d": 2, "ell": 0.5, "condition": 4, "shift": 2},
        {"q": 2, "k": 1, "d": 8, "ell": -1, "condition": 10, "shift": 3},
        *({"q": 2, "k": 1, "d": 2, "ell": ell} for ell in (-2, 3, -5)),
        *({"q": 3, "k": 2, "ell": 0.5} | s for s in [*ILL_CONDITIONED, FAR_FROM_THE_ORIGIN]),
    ],
    examples=1,
)
def general(trial: Trial, learn_general: Function, q: int, k: int, **shape: Any) -> Checks:
    """Under N(μ, Σ), Algorithm 4 learns any halfspace, up to a flip if the bags are balanced.

    The bound is that of Theorem 1.4, doubled for the fitted offset, whose sign is corrected (F6).
    """
    m, angle = _plan(q, k, shape, 2000)
    yield from _learns(trial, learn_general, m, q, k, shape, angle, 2)


@claim(
    "affine-equivariance",
    "Beyond the paper",
    formula=r"h_{AX + b}(Ax + b) = h_X(x)",
    over=parameters(bag_types(), gaussians(), stretch=conditions(1e6)),
    examples=12,
)
def equivariance(trial: Trial, q: int, k: int, stretch: float, **shape: Any) -> Checks:
    """Algorithm 2 commutes with every linear map of the features, and Algorithm 4 with affine ones.

    So their error does not depend on Σ at all, where the theorems pay (λmax/λmin)⁶.
    """
    problem = draw_problem(trial, shape)
    d, seed = problem.dim, trial.rng.integers(2**63)
    bags = problem.whiten(our_bags(trial, problem, 301, q, k))
    A = covariance(np.geomspace(1, np.sqrt(stretch), d), trial.instance) @ _rotation(trial, d)
    b = trial.instance.standard_normal(d) * 10

    def margins(learn: Function, rows: Floats, pooled: bool) -> Floats:
        normal, offset = plane(learn(rows, k, np.random.default_rng(seed), pooled=pooled))
        values = (rows @ normal + offset).ravel()
        return np.asarray(values / values.std())

    for name, learn, shift in (
        ("2", reference.learn_centered, 0),
        ("4", reference.learn_general, b),
    ):
        for pooled in (True, False):
            before, after = margins(learn, bags, pooled), margins(learn, bags @ A + shift, pooled)
            # On a tie either sign is right. A rounding of 1e-16 grows by the condition (1e6), and
            # by one over the spectral gap, which noise could bring down to 1e-4 but hardly lower.
            moved = min(abs(after - before).max(), abs(after + before).max())
            yield equal(f"change of a margin in Algorithm {name}", moved, 0, scale=1, rtol=1e-4)


def _rotation(trial: Trial, d: int) -> Floats:
    return np.asarray(np.linalg.qr(trial.instance.standard_normal((d, d))).Q)


def _plan(q: int, k: int, shape: dict[str, Any], least: float) -> tuple[int, float]:
    """Enough bags for a small angle, and the root mean square of that angle."""
    from_one_bag = printed_angle(1 / 4, shape["d"], q, k, shape.get("ell", 0))
    m = int(max(least, (from_one_bag / 0.3) ** 2))
    return m, from_one_bag / m**0.5


def _learns(
    trial: Trial,
    learn: Function,
    m: int,
    q: int,
    k: int,
    shape: dict[str, Any],
    angle: float,
    for_offset: float = 1,
) -> Checks:
    """Each run has its own problem, so that a lucky sign cannot pass."""
    misses = []
    for _ in range(trial.size(36, full=180)):
        problem = draw_problem(trial, shape)
        learned = learn(our_bags(trial, problem, m, q, k), k, trial.rng)
        misses.append(miss(problem, *plane(learned), flip=2 * k == q))
    angles, errors = np.array(misses).T
    error = SPARE * for_offset * angle / np.pi
    yield at_most("mean angle to ±r*", mean_of(angles), SPARE * angle, resolution=0.1)
    yield at_most("mean error", mean_of(errors), error, resolution=0.1)
    # Chebyshev's inequality turns that into a PAC guarantee, which wild runs cannot blur.
    if 4 * error < 0.5:
        failures = rate_of(errors > 4 * error)
        yield at_most("runs with 4 times that error", failures, 1 / 16, scale=1, resolution=0.1)
