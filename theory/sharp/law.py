"""The error that a number of bags leaves, and the number of bags that an error needs.

The arguments are those of ``mean_error`` throughout. A target error is above 0 and below 0.5.
"""

from collections.abc import Callable
from functools import cache
from math import ceil
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from theory._domain import DomainError, Floats, bag_type, floats, real, require, whole
from theory.sharp.angle import AngleLaw, mean_direction, pooled_spectral, printed_spectral
from theory.sharp.error import ErrorLaw, error_law
from theory.sharp.learner import LearnerLaw, learner_law

type Algorithm = int | Literal["LLPClassifier"]

LEARNER: Literal["LLPClassifier"] = "LLPClassifier"
MAX_BAGS, MAX_BAG_SIZE, MAX_ELL = 1e12, 1e6, 30.0


def mean_error(
    m: ArrayLike,
    d: ArrayLike,
    q: ArrayLike,
    k: ArrayLike | None,
    ell: ArrayLike = 0.0,
    algorithm: Algorithm = 2,
    pooled: bool = True,
    *,
    known_sign: bool = False,
) -> Floats:
    """The mean of Pr[f ≠ h] that m bags leave. The numerical arguments broadcast.

    A ``k`` of None means bags of independent rows, which only "LLPClassifier" learns from. The
    other algorithms are 2, 3 and 4, and the first two need ℓ = 0. With ``pooled`` false they take
    one row and one pair from each bag, as printed. ``known_sign`` leaves out the risk of -r̂.

    >>> mean_error([500, 2000], d=10, q=10, k=8).round(3)
    array([0.048, 0.023])
    """
    method = _Method(algorithm, pooled, known_sign)
    return _each(lambda *at: method.errors(*at).mean(), *method.with_bags(m, d, q, k, ell))


def angle_variance(
    m: ArrayLike,
    d: ArrayLike,
    q: ArrayLike,
    k: ArrayLike,
    ell: ArrayLike = 0.0,
    algorithm: int = 2,
    pooled: bool = True,
) -> Floats:
    """E tan² α to first order in 1/m, for the whitened angle α between r̂ and r*.

    Pooled: (d - 1) [v/(m - 1) + t² w/(m (q - 1))]/(1 - t)², with w = v + q κ2/2 and t = v/w.
    Printed: (d - 1)(1 - κ1) ρ (2 + ρ - 2ρ/q)/(m (ρ - 2)²), with ρ = ρ(r*).
    Algorithm 3: (d - 1)/(η² m q) pooled, and (d - 1)/(η² m) as printed.
    """
    if algorithm not in (2, 3, 4):
        raise DomainError(f"algorithm must be 2, 3 or 4, got {algorithm!r}")
    method = _Method(algorithm, pooled)
    at = method.with_bags(m, d, q, k, ell)
    law = method.angles(*at)
    return floats((floats(d) - 1) * law.scale / law.signal)


def failure_probability(
    error: ArrayLike,
    m: ArrayLike,
    d: ArrayLike,
    q: ArrayLike,
    k: ArrayLike | None,
    ell: ArrayLike = 0.0,
    algorithm: Algorithm = 2,
    pooled: bool = True,
    *,
    known_sign: bool = False,
    search: int | None = None,
) -> Floats:
    """The chance that m bags leave more than ``error``: the δ of the paper's theorems.

    ``search`` is the paper's s: so many further bags choose the sign and the offset. By default
    the m bags themselves do.
    """
    method = _Method(algorithm, pooled, known_sign, search)
    at = method.with_bags(m, d, q, k, ell)
    return _each(lambda error, *at: method.errors(*at).tail(error), _target(error), *at)


def bags_needed(
    error: ArrayLike,
    d: ArrayLike,
    q: ArrayLike,
    k: ArrayLike | None,
    ell: ArrayLike = 0.0,
    algorithm: Algorithm = 2,
    pooled: bool = True,
    confidence: ArrayLike = 0.95,
    *,
    known_sign: bool = False,
    search: int | None = None,
) -> Floats:
    """The fewest bags, up to 10¹², that leave at most ``error`` with probability ``confidence``.

    >>> bags_needed([0.04, 0.02], d=10, q=10, k=8, algorithm=3)
    array([ 465., 1865.])
    """
    method = _Method(algorithm, pooled, known_sign, search)

    def fewest(error: float, delta: float, d: float, *rest: Any) -> float:
        def excess(m: float) -> float:
            return method.errors(m, d, *rest).tail(error) - delta

        bags = _crossing(excess, method.fewest_bags(d), MAX_BAGS)
        if bags is None:
            raise DomainError(f"that error takes more than {MAX_BAGS:.0e} bags")
        return ceil(bags)

    return _each(fewest, _target(error), _risk(confidence), *method.checked(d, q, k, ell))


def error_reached(
    m: ArrayLike,
    d: ArrayLike,
    q: ArrayLike,
    k: ArrayLike | None,
    ell: ArrayLike = 0.0,
    algorithm: Algorithm = 2,
    pooled: bool = True,
    confidence: ArrayLike = 0.95,
) -> Floats:
    """The least error that m bags stay within with probability ``confidence``.

    It is 1 where no error below 0.5 can be promised.
    """
    method = _Method(algorithm, pooled)

    def least(delta: float, *at: Any) -> float:
        law = method.errors(*at)
        return _crossing(lambda error: law.tail(error) - delta, 1e-300, 0.5) or 1.0

    return _each(least, _risk(confidence), *method.with_bags(m, d, q, k, ell))


class _Method(NamedTuple):
    """A way to learn, with the settings that it takes and its laws at one of them."""

    algorithm: Algorithm
    pooled: bool
    known_sign: bool = False
    search: int | None = None

    def errors(
        self, m: float, d: float, q: float, k: float | None, ell: float
    ) -> ErrorLaw | LearnerLaw:
        if k is None or self.algorithm == LEARNER:
            return learner_law(m, d, q, k, ell)
        angles, signed = self.angles(m, d, q, k, ell), not self.known_sign and 2 * k != q
        return error_law(
            angles, self.search or m, d, int(q), int(k), ell, int(self.algorithm), signed
        )

    def angles(self, m: Any, d: Any, q: Any, k: Any, ell: Any) -> AngleLaw:
        if self.algorithm == 3:
            return mean_direction(m * q if self.pooled else m, q, k)
        return (pooled_spectral if self.pooled else printed_spectral)(m, d, q, k, ell)

    def fewest_bags(self, d: Any) -> Any:
        return d + 1 if self.algorithm in (2, 4) else 1

    def checked(
        self, d: ArrayLike, q: ArrayLike, k: ArrayLike | None, ell: ArrayLike
    ) -> tuple[Floats, Floats, Floats | None, Floats]:
        if self.algorithm not in (2, 3, 4, LEARNER):
            raise DomainError(f"algorithm must be 2, 3, 4 or {LEARNER!r}, got {self.algorithm!r}")
        whole("search", 1 if self.search is None else self.search, 1)
        d, q = whole("d", d, 2), whole("q", real("q", q, most=MAX_BAG_SIZE), 2)
        ell = real("ell", ell, -MAX_ELL, MAX_ELL)
        if self.algorithm in (2, 3):
            require("ell", ell, ell == 0, f"0 for {self.name} (Algorithm 4 takes any)")
        if k is None:
            if self.algorithm != LEARNER:
                raise DomainError(f"{self.name} needs k: it cannot learn from independent rows")
            return d, q, None, ell
        q, k = bag_type(q, k)
        if self.algorithm == 3:
            require("k", k, 2 * k != q, "other than q/2 for Algorithm 3")
        return d, q, k, ell

    def with_bags(
        self, m: ArrayLike, d: ArrayLike, q: ArrayLike, k: ArrayLike | None, ell: ArrayLike
    ) -> tuple[Floats, Floats, Floats, Floats | None, Floats]:
        setting, m = self.checked(d, q, k, ell), real("m", m, 1, MAX_BAGS)
        require("m", m, m >= self.fewest_bags(floats(d)), f"at least d + 1 for {self.name}")
        return m, *setting

    @property
    def name(self) -> str:
        return LEARNER if self.algorithm == LEARNER else f"Algorithm {self.algorithm}"


def _crossing(falling: Callable[[float], float], low: float, high: float) -> float | None:
    """The first point of [low, high] where a falling function is at most 0, if there is one."""
    from scipy.optimize import brentq  # Slow to import, and most users of ``theory`` need none.

    in_logs = cache(lambda x: falling(np.exp(x)))
    if in_logs(np.log(low)) <= 0:
        return low
    if in_logs(np.log(high)) > 0:
        return None
    return float(np.exp(brentq(in_logs, np.log(low), np.log(high), xtol=1e-6)))


def _each(function: Callable[..., float], *arrays: Floats | None) -> Floats:
    return floats(np.vectorize(function, otypes=[float])(*arrays))


def _target(error: ArrayLike) -> Floats:
    error = real("error", error)
    require("error", error, (error > 0) & (error < 0.5), "above 0 and below 0.5")
    return error


def _risk(confidence: ArrayLike) -> Floats:
    return floats(1 - real("confidence", confidence, 0.01, 0.999999))
