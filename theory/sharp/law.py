"""From the laws of the angle, the sign and the threshold to the law of the error."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from theory._domain import Floats, bag_type, floats, real, require, whole
from theory.sharp import sign
from theory.sharp.angle import AngleLaw, mean_direction, pooled_spectral, printed_spectral
from theory.sharp.counts import misses
from theory.sharp.search import Search

MAX_BAGS, MAX_BAG_SIZE, MAX_ELL = 1e12, 1e6, 30.0

_SCORES = np.linspace(-4, 6, 21)
"""Normal scores of the angles that stand for its whole law."""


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
    d, q, k, ell = _setting(d, q, k, ell, algorithm)
    law = _angle_law(_bags(m, d, algorithm), d, q, k, ell, algorithm, pooled)
    return floats((d - 1) * law.scale / law.signal)


def mean_error(
    m: ArrayLike,
    d: ArrayLike,
    q: ArrayLike,
    k: ArrayLike,
    ell: ArrayLike = 0.0,
    algorithm: int = 2,
    pooled: bool = True,
    *,
    known_sign: bool = False,
) -> Floats:
    """The mean error from m bags. ``known_sign`` leaves out the risk of taking -r̂ for r̂."""

    def mean(*at: float) -> float:
        return _errors(*at, algorithm=algorithm, pooled=pooled, known_sign=known_sign).mean()

    d, q, k, ell = _setting(d, q, k, ell, algorithm)
    return _each(mean, _bags(m, d, algorithm), d, q, k, ell)


def failure_probability(
    error: ArrayLike,
    m: ArrayLike,
    d: ArrayLike,
    q: ArrayLike,
    k: ArrayLike,
    ell: ArrayLike = 0.0,
    algorithm: int = 2,
    pooled: bool = True,
    *,
    known_sign: bool = False,
) -> Floats:
    """The chance that m bags leave more than ``error``: the δ of the paper's theorems."""

    def tail(error: float, *at: float) -> float:
        return _errors(*at, algorithm=algorithm, pooled=pooled, known_sign=known_sign).tail(error)

    d, q, k, ell = _setting(d, q, k, ell, algorithm)
    return _each(tail, _target(error), _bags(m, d, algorithm), d, q, k, ell)


def bags_needed(
    error: ArrayLike,
    d: ArrayLike,
    q: ArrayLike,
    k: ArrayLike,
    ell: ArrayLike = 0.0,
    algorithm: int = 2,
    pooled: bool = True,
    confidence: ArrayLike = 0.95,
    *,
    known_sign: bool = False,
) -> Floats:
    """The fewest bags that leave at most ``error`` with probability ``confidence``."""

    def fewest(error: float, confidence: float, d: float, *rest: float) -> float:
        def excess(m: float) -> float:
            law = _errors(m, d, *rest, algorithm=algorithm, pooled=pooled, known_sign=known_sign)
            return law.tail(error) - (1 - confidence)

        return _least_bags(excess, 1 if algorithm == 3 else d + 1)

    confidence = real("confidence", confidence, 0.01, 0.999999)
    return _each(fewest, _target(error), confidence, *_setting(d, q, k, ell, algorithm))


class _Errors(NamedTuple):
    """For each of ``_SCORES``, a row of log errors with their chances, or else a wrong sign."""

    logs: Floats
    chances: Floats
    wrong: Floats
    error_if_wrong: Floats

    def mean(self) -> float:
        error = np.vecdot(self.chances, np.exp(self.logs))
        return _expectation(error + self.wrong[:, 0] * (self.error_if_wrong[:, 0] - error), _SCORES)

    def tail(self, error: float) -> float:
        """Between the scores everything is interpolated, since the event has a sharp edge."""
        scores = np.linspace(_SCORES[0], _SCORES[-1], 2001)
        hats = np.maximum(0, 1 - np.abs(scores[:, None] - _SCORES) / (_SCORES[1] - _SCORES[0]))
        beyond = np.vecdot(hats @ self.chances, hats @ self.logs > np.log(error))
        wrong = np.exp(hats @ np.log(np.maximum(self.wrong[:, 0], 1e-30)))
        return _expectation(wrong + (1 - wrong) * beyond, scores)


def _errors(*at: float, algorithm: int, pooled: bool, known_sign: bool) -> _Errors:
    m, d, q, k, ell = at
    q, k, ell = int(q), int(k if ell >= 0 else q - k), abs(ell)
    law = _angle_law(floats(m), floats(d), floats(q), floats(k), floats(ell), algorithm, pooled)
    angle = law.quantile(d, _SCORES)[:, None]
    wrong, signed = np.zeros_like(angle), not known_sign and 2 * k != q
    if algorithm != 4:
        wrong = sign.at_origin(angle, m, q, k) if algorithm == 2 and signed else wrong
        return _Errors(np.log(angle / np.pi), np.ones_like(angle), wrong, 1 - angle / np.pi)
    right, flipped = (Search(angle, m, q, k, ell, count) for count in (k, q - k))
    logs = np.logaddexp(*misses(angle, ell, right.grid))
    if not signed:
        return _Errors(logs, right.chances(), wrong, wrong)
    if_wrong = 1 - np.exp(np.logaddexp(*misses(angle, ell, flipped.peak)))
    return _Errors(logs, right.chances(), sign.with_offset(right, flipped), if_wrong)


def _angle_law(
    m: Floats, d: Floats, q: Floats, k: Floats, ell: Floats, algorithm: int, pooled: bool
) -> AngleLaw:
    if algorithm == 3:
        return mean_direction(m * q if pooled else m, q, k)
    return (pooled_spectral if pooled else printed_spectral)(m, d, q, k, ell)


def _least_bags(excess: Callable[[float], float], least: float) -> float:
    """The first whole m from ``least`` up where a falling function is at most 0, to 0.2%."""
    low, high = least - 1, least
    while excess(high) > 0:
        if high >= MAX_BAGS:
            raise ValueError(f"that error takes more than {MAX_BAGS:.0e} bags")
        low, high = high, min(16 * high, MAX_BAGS)
    while high - low > max(1, low / 500):
        middle = max(round((low * high) ** 0.5), low + 1)
        low, high = (middle, high) if excess(middle) > 0 else (low, middle)
    return high


def _expectation(values: Floats, scores: Floats) -> float:
    return float(np.average(values, weights=np.exp(-(scores**2) / 2)))


def _each(function: Callable[..., float], *arrays: Floats) -> Floats:
    return floats(np.vectorize(function, otypes=[float])(*arrays))


def _setting(
    d: ArrayLike, q: ArrayLike, k: ArrayLike, ell: ArrayLike, algorithm: int
) -> tuple[Floats, Floats, Floats, Floats]:
    if algorithm not in (2, 3, 4):
        raise ValueError(f"algorithm must be 2, 3 or 4, got {algorithm!r}")
    q, k = bag_type(real("q", q, 2, MAX_BAG_SIZE), k)
    ell = real("ell", ell, -MAX_ELL, MAX_ELL)
    if algorithm != 4:
        require("ell", ell, ell == 0, f"0 for Algorithm {algorithm} (Algorithm 4 takes any)")
    if algorithm == 3:
        require("k", k, 2 * k != q, "other than q/2 for Algorithm 3")
    return whole("d", d, 2), q, k, ell


def _bags(m: ArrayLike, d: Floats, algorithm: int) -> Floats:
    m = real("m", m, 1, MAX_BAGS)
    if algorithm != 3:
        require("m", m, m >= d + 1, f"at least d + 1 for Algorithm {algorithm}")
    return m


def _target(error: ArrayLike) -> Floats:
    error = real("error", error)
    require("error", error, (error > 0) & (error < 0.5), "above 0 and below 0.5")
    return error
