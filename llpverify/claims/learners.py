"""What the claims about learners share: problems, exact scores, and yardsticks."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

import theory
from llpverify.claims import transcription
from llpverify.claims.transcription import Answers
from llpverify.engine.declaration import Case, Trial
from llpverify.problems import Problem, random_problem
from llpverify.problems.arrays import Floats
from llpverify.problems.instances import Family

SPARE = 1.25
"""Room for the terms that a first-order angle leaves out."""


class Algorithm(NamedTuple):
    """One of the paper's learners: the problems that it is for, and its pooled transcription."""

    function: str
    family: Family
    ell: float
    pooled: Callable[[Floats, int], Answers]
    place: Callable[[Floats, int, Floats], tuple[float, Answers]]

    def problem(self, trial: Trial, d: int) -> Problem:
        """A fresh problem, as in the paper's experiments but for the normal.

        Most of that rests on the last feature, which is the one that faulty code tends to lose.
        """
        drawn = random_problem(self.family, d, trial.rng)
        normal = drawn.normal + 2 * np.copysign(np.eye(d)[-1], drawn.normal)
        offset = -self.ell * np.sqrt(normal @ drawn.cov @ normal) - normal @ drawn.mean
        return Problem(drawn.mean, drawn.cov, normal, offset)


ALGORITHM_2 = Algorithm(
    "learn_centered", "centred", 0.0, transcription.algorithm_2, transcription.best_signs
)
ALGORITHM_3 = Algorithm(
    "learn_mean", "standard", 0.0, transcription.algorithm_3, transcription.best_signs
)
ALGORITHM_4 = Algorithm(
    "learn_general", "general", 0.5, transcription.algorithm_4, transcription.best_planes
)


def unbalanced(grid: list[Case]) -> list[Case]:
    """The cells that Algorithm 3 is for."""
    return [cell for cell in grid if 2 * cell["k"] != cell["q"]]


def runs_in_a_cell(trial: Trial, d: int, q: int, m: int) -> int:
    """From 12 runs down to 4 where a run is costly. An undecided case gets more."""
    runs = float(np.clip(1e6 / (m * q * d), 4, 12))
    return trial.size(runs, full=2 * runs)


def plane(learned: Floats | tuple[Floats, float]) -> tuple[Floats, float]:
    """The normal and the offset, whether a learner returns both or only a normal."""
    return learned if isinstance(learned, tuple) else (learned, 0.0)


class Miss(NamedTuple):
    """How far a learned halfspace is off: its whitened angle to ±r*, and Pr[f ≠ h]."""

    angle: float
    error: Floats


def miss(
    problem: Problem,
    normal: Floats,
    offset: ArrayLike = 0.0,
    sign: ArrayLike = 1.0,
    *,
    flip: bool = False,
) -> Miss:
    """Score h = pos(sign · normal·x + offset) exactly, for one or several offsets and signs.

    With ``flip``, the error is that of the better of h and 1 - h.
    """
    whitened, sign = normal @ problem.factor, np.asarray(sign)
    across = np.linalg.norm(whitened[1:])
    ell = -(offset + sign * (normal @ problem.mean)) / np.hypot(across, whitened[0])
    error = theory.whitened_disagreement(np.arctan2(across, sign * whitened[0]), problem.ell, ell)
    angle = float(np.arctan2(across, abs(whitened[0])))
    return Miss(angle, np.minimum(error, 1 - error) if flip else error)


def printed_angle(m: float, d: int, q: int, k: int, ell: float = 0.0) -> float:
    """The root mean square angle of the printed Algorithm 2 or 4 on m bags, to first order.

    The noise is that of z zᵀ - ρ x xᵀ, for a pair z and a row x from separate bags.
    """
    ratio, variance = theory.rho(1, q, k, ell), 1 - theory.kappa1(q, k, ell)
    return float(np.sqrt((d - 1) * variance * ratio * (ratio + 2) / m) / (ratio - 2))


def search_noise(best: float, m: int) -> float:
    """How far a search on s = m/4 of the bags may fall short of the ``best`` share, on average.

    That is three standard errors of the share, and three bags for the gaps between candidates.
    """
    return float(3 * (np.sqrt(best * (1 - best) / (m / 4)) + 1 / (m / 4)))
