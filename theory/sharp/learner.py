"""The law of the error of ``LLPClassifier``, on Gaussian rows with exact counts.

The learner either finds the plane or is lost. Once it has found it, the counts give away nearly
every label, and the error is about that of the best learner that sees them all.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaincc, ndtr

from theory.constants import kappa2, within_class_variance


class LearnerLaw(NamedTuple):
    """With the chance ``lost`` the error is ``error_if_lost``. Otherwise it has a gamma law."""

    lost: float
    error_if_lost: float
    error_if_found: float
    shape: float

    def mean(self) -> float:
        return self.lost * self.error_if_lost + (1 - self.lost) * self.error_if_found

    def tail(self, error: float) -> float:
        """The chance of a larger error, or of being lost."""
        beyond = gammaincc(self.shape, self.shape * error / self.error_if_found)
        return float(self.lost + (1 - self.lost) * beyond)


def learner_law(m: float, d: float, q: float, k: float | None, ell: float) -> LearnerLaw:
    """``k`` is None for bags of independent rows."""
    rate = ndtr(-ell)
    a, b = (1 / q, 1 / q) if k is None else (rate / k, ndtr(ell) / (q - k))
    tilt, shift = (a + b) / 4, (a**2 + b**2) / (2 * (a + b))
    found = min(((d - 1) * tilt + shift) / max(m - 1.2 * d, 1), 0.5)
    cliff = 1.8 * d
    if k is not None:
        v = within_class_variance(k / q, ell)
        cliff = float(0.8 * d / (1 - v / (v + q * kappa2(q, k, ell) / 2)) ** 2)
    lost = ndtr(np.log(cliff / m) / 0.25)
    return LearnerLaw(float(lost), 2 * rate * (1 - rate), found, d * tilt / shift)
