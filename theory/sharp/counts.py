"""The chance that a tilted plane satisfies a bag, in logarithms and at any ℓ.

The plane labels 1 where s = g cos α + y sin α exceeds τ, and the true label is 1 where g > ℓ.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, log_ndtr

from theory._domain import Floats, floats

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(20)
_TERMS = 33
_NEVER = -600.0
"""The log of a probability too small to matter; a floor keeps 0 log 0 out of the sums."""


class Sides(NamedTuple):
    """For each true label, log Pr[s ≤ τ | label] and log Pr[s > τ | label]."""

    below1: Floats
    above1: Floats
    below0: Floats
    above0: Floats


def misses(angle: Floats, ell: float, tau: Floats) -> tuple[Floats, Floats]:
    """log Pr[s ≤ τ, g > ℓ] and log Pr[s > τ, g ≤ ℓ], for α ≤ π/2.

    Each is the slab between the parallel planes, if it lies on that side, plus what turning one
    plane sweeps up (Plackett's integral). Nothing is subtracted, so ℓ = 30 is as exact as ℓ = 0.
    """
    turn, at = angle[..., None] * (1 + _NODES) / 2, tau[..., None]
    exponent = -((ell - at) ** 2) / (2 * np.sin(turn) ** 2) - ell * at / (1 + np.cos(turn))
    swept = _log_sum(exponent + np.log(_WEIGHTS)) + np.log(angle / (4 * np.pi))
    near, far = log_ndtr(-np.minimum(tau, ell)), log_ndtr(-np.maximum(tau, ell))
    with_slab = np.logaddexp(swept, near + _log_complement(far - near))
    return np.where(tau > ell, with_slab, swept), np.where(tau < ell, with_slab, swept)


def sides(angle: Floats, ell: float, tau: Floats) -> Sides:
    lost, gained = misses(angle, ell, tau)
    below1 = np.clip(lost - log_ndtr(-ell), _NEVER, 0)
    above0 = np.clip(gained - log_ndtr(ell), _NEVER, 0)
    return Sides(below1, _log_complement(below1), _log_complement(above0), above0)


def log_count(chances: Sides, q: int, k: int, count: int) -> Floats:
    """log Pr[``count`` rows of a (q, k) bag lie above the plane, and the rest below it].

    This is a sum over the number i of positive rows below. Its terms follow Fisher's noncentral
    hypergeometric law, so a few around the mode, evenly spaced, give the whole.
    """
    below1, above1, below0, above0 = (side[..., None] for side in chances)
    least, most = max(0, k - count), min(k, q - count)
    log_odds = below1 + above0 - above1 - below0
    i, stride = np.arange(least, most + 1), np.ones(1, dtype=int)
    if i.size > _TERMS:
        odds = np.exp(np.minimum(log_odds, -1e-6))
        linear = odds * (k + q - count) + count - k
        mode = (np.sqrt(linear**2 + 4 * (1 - odds) * odds * k * (q - count)) - linear) / 2
        mode = np.clip(mode / (1 - odds), least + 0.5, most - 0.5)
        cells = 1 / mode + 1 / (mode + count - k) + 1 / (k - mode) + 1 / (q - count - mode)
        stride = np.ceil(cells**-0.5 / 2.7).astype(int).clip(1, (most - least) // (_TERMS - 1))
        span = (_TERMS - 1) * stride
        i = np.clip(mode.astype(int) - span // 2, least, most - span) + stride * np.arange(_TERMS)
    ways = _log_ways(k)[i] + _log_ways(q - k)[i + count - k]
    terms = ways + i * below1 + (k - i) * above1
    terms += (i + count - k) * above0 + (q - count - i) * below0
    return floats(np.minimum(_log_sum(terms + np.log(stride)), 0))


@lru_cache(maxsize=4)
def _log_ways(n: int) -> Floats:
    factorials = gammaln(np.arange(n + 1) + 1.0)
    return floats(factorials[-1] - factorials - factorials[::-1])


def _log_complement(log_p: Floats) -> Floats:
    return floats(np.log(np.maximum(-np.expm1(log_p), np.exp(_NEVER))))


def _log_sum(logs: Floats) -> Floats:
    top = logs.max(axis=-1)
    return floats(top + np.log(np.exp(logs - top[..., None]).sum(axis=-1)))
