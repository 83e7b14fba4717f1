"""The law of the error of Algorithms 2, 3 and 4, put together from those of its three parts.

The last of them is here: the chance that the complement satisfies more bags, so that the sign is
wrong. It matters for few bags, and for large or nearly balanced ones.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import chndtr, i0e, ndtr

from theory._domain import Floats, floats
from theory.sharp.angle import AngleLaw
from theory.sharp.counts import log_count, misses, sides
from theory.sharp.threshold import ThresholdLaw

_SCORES = np.linspace(-4, 6, 21)
"""The normal scores of the angles that stand for the angle's whole law."""

_FINE_SCORES = np.linspace(_SCORES.min(), _SCORES.max(), 2001)
_BETWEEN = np.transpose([np.interp(_FINE_SCORES, _SCORES, e) for e in np.eye(_SCORES.size)])

_NEARLY_NORMAL = 100.0
"""Past this root of its mean a Poisson count is normal, so only the gap between roots counts."""


class ErrorLaw(NamedTuple):
    """Each array has a row for each angle.

    With the right sign the error is one of exp(``logs``), with these ``chances``. With the chance
    ``wrong`` the sign is wrong, and the error is ``error_if_wrong``.
    """

    logs: Floats
    chances: Floats
    wrong: Floats
    error_if_wrong: Floats

    def mean(self) -> float:
        errors = (1 - self.wrong) * np.exp(self.logs) + self.wrong * self.error_if_wrong
        return _expectation(np.vecdot(self.chances, errors), _SCORES)

    def tail(self, error: float) -> float:
        """The chance of a larger error. That has a sharp edge, so the angles are interpolated."""
        is_beyond = _BETWEEN @ self.logs > np.log(error)
        wrong = np.exp(_BETWEEN @ np.log(np.maximum(self.wrong, 1e-30)))
        failed = np.where(is_beyond, 1, wrong)
        return _expectation(np.vecdot(_BETWEEN @ self.chances, failed), _FINE_SCORES)


def error_law(
    angles: AngleLaw, m: float, d: float, q: int, k: int, ell: float, algorithm: int, signed: bool
) -> ErrorLaw:
    """The m bags choose the sign and the offset. ``signed`` says whether a wrong sign counts."""
    angle = angles.quantile(d, _SCORES)[:, None]
    never = np.zeros_like(angle)
    if algorithm != 4:
        wrong = wrong_sign_at_origin(angle, m, q, k) if algorithm == 2 and signed else never
        return ErrorLaw(np.log(angle / np.pi), np.ones_like(angle), wrong, 1 - angle / np.pi)
    if ell < 0:  # Swapping the labels changes nothing.
        k, ell = q - k, -ell
    right, flipped = (ThresholdLaw(angle, m, q, k, ell, count) for count in (k, q - k))
    logs = np.logaddexp(*misses(angle, ell, right.grid))
    if not signed:
        return ErrorLaw(logs, right.chances(), never, never)
    if_wrong = floats(1 - np.exp(np.logaddexp(*misses(angle, ell, flipped.peak))))
    return ErrorLaw(logs, right.chances(), wrong_sign_with_offset(right, flipped), if_wrong)


def wrong_sign_at_origin(angle: Floats, m: float, q: int, k: int) -> Floats:
    """Algorithm 2: the bags that each sign satisfies are two Poisson counts.

    Their difference has Skellam's law. On a tie, the sign with the closer label sums wins.
    """
    at = sides(angle, 0.0, np.zeros_like(angle))
    right, wrong = (np.sqrt(m * np.exp(log_count(at, q, k, count))) for count in (k, q - k))
    gap, wrong = np.minimum(right - wrong, _NEARLY_NORMAL), np.minimum(wrong, _NEARLY_NORMAL)
    right = wrong + gap
    overtaken = chndtr(2 * wrong**2, 2, 2 * right**2)
    tied = i0e(2 * right * wrong) * np.exp(-(gap**2))
    miss = angle / np.pi
    closeness = abs(k - q / 2) * (1 - 2 * miss) * np.sqrt(m / (q * miss * (1 - miss)))
    return floats(overtaken + tied * ndtr(-closeness))


def wrong_sign_with_offset(right: ThresholdLaw, wrong: ThresholdLaw) -> Floats:
    """Algorithm 4: each sign scores the bags that its best threshold satisfies.

    On the arcsine scale a share of m bags has the variance 1/(4m). The best of many thresholds
    varies less than one does, the more so the fewer bags each satisfies. The power 1/6 for that
    is measured, not derived.
    """
    gap = np.arcsin(np.sqrt(right.best_chance)) - np.arcsin(np.sqrt(wrong.best_chance))
    return floats(ndtr(-np.sqrt(2 * right.m) * gap / right.best_chance ** (1 / 6)))


def _expectation(values: Floats, scores: Floats) -> float:
    return float(np.average(values, weights=np.exp(-(scores**2) / 2)))
