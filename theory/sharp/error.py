"""The law of the error of Algorithms 2, 3 and 4, put together from those of its three parts."""

from typing import NamedTuple

import numpy as np

from theory._domain import Floats, floats
from theory.sharp import sign
from theory.sharp.angle import AngleLaw
from theory.sharp.counts import misses
from theory.sharp.threshold import ThresholdLaw

_SCORES = np.linspace(-4, 6, 21)
"""The normal scores of the angles that stand for the angle's whole law."""

_FINE_SCORES = np.linspace(_SCORES.min(), _SCORES.max(), 2001)
_BETWEEN = np.transpose([np.interp(_FINE_SCORES, _SCORES, e) for e in np.eye(_SCORES.size)])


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
        wrong = sign.at_origin(angle, m, q, k) if algorithm == 2 and signed else never
        return ErrorLaw(np.log(angle / np.pi), np.ones_like(angle), wrong, 1 - angle / np.pi)
    if ell < 0:  # Swapping the labels changes nothing.
        k, ell = q - k, -ell
    right, flipped = (ThresholdLaw(angle, m, q, k, ell, count) for count in (k, q - k))
    logs = np.logaddexp(*misses(angle, ell, right.grid))
    if not signed:
        return ErrorLaw(logs, right.chances(), never, never)
    if_wrong = floats(1 - np.exp(np.logaddexp(*misses(angle, ell, flipped.peak))))
    return ErrorLaw(logs, right.chances(), sign.with_offset(right, flipped), if_wrong)


def _expectation(values: Floats, scores: Floats) -> float:
    return float(np.average(values, weights=np.exp(-(scores**2) / 2)))
