"""The learners have no preferred direction.

The oracle is symmetric about the normal, so a learner's error across it averages to zero, however
large that error is. This finds a bias far below the noise that the theorems must allow.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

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
    ordinary_gaussians,
    parameters,
)
from llpverify.engine import Checks, Function, Trial, claim, equal, mean_of
from llpverify.problems.arrays import Floats

FORMULA = r"\mathbb{E}\,[\cos\alpha\;\sin\alpha\;u_\perp] = O(1/m)"
CORNERS = [
    {"q": 2, "k": 1, "d": 2, "condition": 4},
    {"q": 5, "k": 2, "d": 3, "condition": 30},
    *({"q": 3, "k": 1} | shape for shape in ILL_CONDITIONED),
]


@claim(
    "algorithm-2-bias",
    "Algorithm 2",
    formula=FORMULA,
    over=parameters(bag_types(5), d=dimensions(3), condition=conditions(100)),
    corners=CORNERS,
    examples=2,
)
def centred(trial: Trial, learn_centered: Function, q: int, k: int, **shape: Any) -> Checks:
    """Algorithm 2 leaves r* by a whitened angle α, in a direction u that averages to zero."""
    yield from _no_bias(trial, lambda b: learn_centered(b, k, trial.rng), 2000, q, k, shape)


@claim(
    "algorithm-3-bias",
    "Algorithm 3",
    formula=FORMULA,
    over=parameters(bag_types(5, balanced=False), d=dimensions(3)),
    corners=[{"q": 10, "k": 9, "d": 4}, {"q": 8, "k": 1, "d": 2}],
    examples=2,
)
def standard(trial: Trial, learn_mean: Function, q: int, k: int, **shape: Any) -> Checks:
    """Algorithm 3 leaves r* by an angle α, in a direction u that averages to zero."""
    yield from _no_bias(trial, lambda b: learn_mean(b, k, trial.rng), 3000, q, k, shape)


@claim(
    "algorithm-4-bias",
    "Algorithm 4",
    formula=FORMULA,
    over=parameters(bag_types(5), ordinary_gaussians(3)),
    corners=[
        *(corner | {"ell": 1, "shift": 3} for corner in CORNERS),
        {"q": 3, "k": 2, "d": 2, "ell": -12, "condition": 4},
        {"q": 3, "k": 2} | FAR_FROM_THE_ORIGIN,
    ],
    examples=2,
)
def general(trial: Trial, learn_general: Function, q: int, k: int, **shape: Any) -> Checks:
    """Algorithm 4 leaves r* by a whitened angle α, in a direction u that averages to zero."""
    yield from _no_bias(trial, lambda b: learn_general(b, k, trial.rng)[0], 1500, q, k, shape)


def _no_bias(
    trial: Trial, learn: Callable[[Floats], Floats], m: int, q: int, k: int, shape: dict[str, Any]
) -> Checks:
    """A regulariser breaks the symmetry, so allow 0.5/√m: about the pooled algorithm's noise.

    The discrepancy is an angle in radians. A quiet learner shows one far below the resolution.
    """
    problem = draw_problem(trial, shape)
    normals = [learn(our_bags(trial, problem, m, q, k)) for _ in range(trial.size(32))]
    whitened = np.array(normals) @ problem.factor
    across = whitened[:, :1] * whitened[:, 1:] / np.vecdot(whitened, whitened)[:, None]
    allowed = 0.5 / np.sqrt(m)
    yield equal("mean angle across r*", mean_of(across), 0, scale=1, rtol=allowed, resolution=0.1)
