"""What the claims about learners share: one declaration for all three, scores, and yardsticks."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

import theory
from llpverify.arrays import Floats
from llpverify.claims import transcription
from llpverify.claims.strategies import (
    bag_types,
    conditions,
    dimensions,
    ells,
    ordinary_gaussians,
    parameters,
)
from llpverify.claims.transcription import Answers
from llpverify.engine.declaration import Case, Checks, Claim, Function, Trial, claim
from llpverify.problems import Problem, random_problem
from llpverify.problems.instances import Family

type Plane = tuple[Floats, float]

SPARE = 1.25
"""Room for the terms that a first-order angle leaves out."""


class Algorithm(NamedTuple):
    """One of the paper's learners, the problems that it is for, and its pooled transcription."""

    number: int
    theorem: str
    function: str
    family: Family
    pooled: Callable[[Floats, int], Answers]
    place: Callable[[Floats, int, Floats], tuple[float, Answers]]

    def admits(self, case: Case) -> bool:
        """Whether the theorem covers this case."""
        if self.number == 3:
            return case.keys() <= {"d", "q", "k", "m"} and 2 * case.get("k", 0) != case["q"]
        return self.number == 4 or not case.keys() & {"ell", "shift"}

    def bag_types(self, most: int) -> st.SearchStrategy[Case]:
        return bag_types(most, balanced=False if self.number == 3 else None)

    def small_cases(self) -> st.SearchStrategy[Case]:
        """Small bags of few features, which even the printed algorithm learns from."""
        if self.number == 4:
            return parameters(bag_types(3), ordinary_gaussians(3), ell=ells(1))
        shape = {"condition": conditions(100)} if self.number == 2 else {}
        return parameters(self.bag_types(4), d=dimensions(3), **shape)

    def weakest_angle(self, m: float, d: int, q: int, k: int, ell: float = 0.0) -> float:
        """The root mean square angle of the weakest correct version, to first order.

        That takes one row from each of half the bags, for Algorithm 3. For the others it takes a
        row x and a pair z from separate quarters, and its noise is that of z zᵀ - ρ x xᵀ.
        """
        if self.number == 3:
            return float(np.sqrt((d - 1) / (m / 2)) / abs(theory.eta(q, k)))
        ratio, variance = theory.rho(1, q, k, ell), 1 - theory.kappa1(q, k, ell)
        return float(np.sqrt((d - 1) * variance * ratio * (ratio + 2) / (m / 4)) / (ratio - 2))


ALGORITHMS = (
    Algorithm(
        2, "1.4", "learn_centered", "centred", transcription.algorithm_2, transcription.best_signs
    ),
    Algorithm(
        3, "1.3", "learn_mean", "standard", transcription.algorithm_3, transcription.best_signs
    ),
    Algorithm(
        4, "1.5", "learn_general", "general", transcription.algorithm_4, transcription.best_planes
    ),
)


class Learner(NamedTuple):
    """The function under test, in one trial."""

    algorithm: Algorithm
    function: Function
    trial: Trial

    def __call__(self, bags: Floats, k: int, seed: int | None = None) -> Plane:
        """Calls with one ``seed`` make the same random choices."""
        rng = self.trial.rng if seed is None else np.random.default_rng(seed)
        return plane(self.function(bags, k, rng))

    @property
    def is_theirs(self) -> bool:
        return self.algorithm.function in self.trial.theirs

    @property
    def is_spared(self) -> bool:
        """Every quick run pays for our own functions, so they get fewer of the costly calls."""
        return not self.is_theirs and self.trial.level == "quick"

    def problem(self, d: int) -> Problem:
        """A fresh problem, as in the paper's experiments, with ℓ = 0.5 for Algorithm 4.

        Most of its normal rests on the last feature, the one that faulty code tends to lose.
        """
        drawn = random_problem(self.algorithm.family, d, self.trial.rng)
        normal = drawn.normal + 2 * np.copysign(np.eye(d)[-1], drawn.normal)
        ell = 0.5 if self.algorithm.number == 4 else 0.0
        offset = -ell * np.sqrt(normal @ drawn.cov @ normal) - normal @ drawn.mean
        return Problem(drawn.mean, drawn.cov, normal, offset)


def for_each_learner(
    name: str,
    formula: str = "",
    *,
    over: Callable[[Algorithm], st.SearchStrategy[Case]] | None = None,
    corners: Sequence[Case] = (),
    for_the_mean: Sequence[Case] = (),
    full_corners: Sequence[Case] = (),
) -> Callable[[Callable[..., Checks]], list[Claim]]:
    """Declare ``check(learner, **case)`` as ``algorithm-N-name``, with the cases that N admits.

    ``{n}`` in its docstring stands for N. ``for_the_mean`` are further corners for Algorithm 3.
    """

    def declare(check: Callable[..., Checks], algorithm: Algorithm) -> Claim:
        def bound(trial: Trial, **case: Any) -> Checks:
            return check(Learner(algorithm, case.pop(algorithm.function), trial), **case)

        # The engine reads from the signature which function a check needs.
        kind = inspect.Parameter.KEYWORD_ONLY
        needs = [inspect.Parameter(needed, kind) for needed in ("trial", algorithm.function)]
        vars(bound)["__signature__"] = inspect.Signature(needs)
        bound.__doc__ = (check.__doc__ or "").format(n=algorithm.number)
        further = for_the_mean if algorithm.number == 3 else ()
        return claim(
            f"algorithm-{algorithm.number}-{name}",
            f"Algorithm {algorithm.number}, Theorem {algorithm.theorem}",
            formula=formula,
            over=over(algorithm) if over else None,
            corners=[*filter(algorithm.admits, corners), *further],
            full_corners=list(filter(algorithm.admits, full_corners)),
            examples=1,
        )(bound)

    return lambda check: [declare(check, algorithm) for algorithm in ALGORITHMS]


def plane(learned: Floats | Plane) -> Plane:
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


def search_noise(best: float, m: int) -> float:
    """How far a search on s = m/4 of the bags may fall short of the ``best`` share, on average.

    That is three standard errors of the share, and three bags for the gaps between candidates.
    """
    return float(3 * (np.sqrt(best * (1 - best) / (m / 4)) + 1 / (m / 4)))
