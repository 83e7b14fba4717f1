"""The chance that a tilted plane satisfies a bag, in logarithms and at any ℓ.

The true label is 1 where g > ℓ. The tilted plane labels 1 where s = g cos α + y sin α exceeds τ,
for a second standard normal coordinate y.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, log_ndtr

from theory._domain import Floats, floats

_ROOTS, _ROOT_WEIGHTS = np.polynomial.legendre.leggauss(20)
_NODES, _WEIGHTS = (1 + _ROOTS) ** 2 / 2 - 1, _ROOT_WEIGHTS * (1 + _ROOTS)
"""Gauss's rule in the square root of the angle, as the integrand is steep near 0 when τ ≈ ℓ."""

_WINDOW = np.arange(-16, 17)
"""The steps around the largest term of a long sum that stand for all its terms."""

_NEVER = -600.0
"""The log of a probability too small to matter. As a floor, it keeps 0 log 0 out of the sums."""


class Sides(NamedTuple):
    """log Pr[s ≤ τ] and log Pr[s > τ], for a row with the true label 1 and for one with 0."""

    below1: Floats
    above1: Floats
    below0: Floats
    above0: Floats


def misses(angle: Floats, ell: float, tau: Floats) -> tuple[Floats, Floats]:
    """log Pr[s ≤ τ, g > ℓ] and log Pr[s > τ, g ≤ ℓ], for α ≤ π/2.

    Each is the mass that the plane sweeps up as it turns by α (Plackett's integral). One of them
    also has the slab between ℓ and τ. Nothing is subtracted, so ℓ = 30 is as exact as ℓ = 0.
    """
    turn, at = angle[..., None] * (1 + _NODES) / 2, tau[..., None]
    exponent = -((ell - at) ** 2) / (2 * np.sin(turn) ** 2) - ell * at / (1 + np.cos(turn))
    swept = _log_sum(exponent + np.log(_WEIGHTS)) + np.log(angle / (4 * np.pi))
    near, far = log_ndtr(-np.minimum(tau, ell)), log_ndtr(-np.maximum(tau, ell))
    with_slab = np.logaddexp(swept, near + _log_complement(far - near))
    is_higher = tau > ell
    return np.where(is_higher, with_slab, swept), np.where(is_higher, swept, with_slab)


def sides(angle: Floats, ell: float, tau: Floats) -> Sides:
    """The side of the tilted plane that a row falls on, given its true label."""
    lost, gained = misses(angle, ell, tau)
    below1 = np.clip(lost - log_ndtr(-ell), _NEVER, 0)
    above0 = np.clip(gained - log_ndtr(ell), _NEVER, 0)
    return Sides(below1, _log_complement(below1), _log_complement(above0), above0)


def log_count(chances: Sides, q: int, k: int, count: int) -> Floats:
    """log Pr[``count`` rows of a (q, k) bag lie above the plane, and the rest below it].

    This is a sum over the number i of positive rows below the plane. In a large bag its terms
    form a smooth bell, so evenly spaced ones around the top give the whole.
    """

    def rows(i: Floats) -> tuple[Floats, ...]:
        """How many rows there are of each kind, in the order of ``Sides``."""
        return i, k - i, q - count - i, i + count - k

    logs = below1, above1, below0, above0 = [side[..., None] for side in chances]
    i, stride = floats(np.arange(max(0, k - count), min(k, q - count) + 1)), floats(1)
    if i.size > _WINDOW.size:
        # At the top two neighbours are equal: odds (k - i)(q - count - i) = i (i + count - k).
        odds = np.minimum(np.exp(below1 + above0 - above1 - below0), 0.999999)
        linear = odds * (k + q - count) + count - k
        root = np.sqrt(linear**2 + 4 * (1 - odds) * odds * k * (q - count))
        top = (root - linear) / (2 * (1 - odds))
        width = 1 / np.sqrt(sum(1 / (n + 1) for n in rows(top)))
        stride = np.ceil(width / 2.7)
        i = np.round(top) + stride * _WINDOW
    # A term past either end has a negative number of rows, whose factorial is infinite.
    terms = sum(n * log - gammaln(n + 1) for n, log in zip(rows(i), logs, strict=True))
    return floats(_log_sum(terms + np.log(stride)) + gammaln(k + 1) + gammaln(q - k + 1))


def _log_complement(log_p: Floats) -> Floats:
    return floats(np.log(np.maximum(-np.expm1(log_p), np.exp(_NEVER))))


def _log_sum(logs: Floats) -> Floats:
    """SciPy's ``logsumexp`` on the last axis, without its checks, which cost more than the sum."""
    top = logs.max(axis=-1)
    return floats(top + np.log(np.exp(logs - top[..., None]).sum(axis=-1)))
