"""The law of the error of ``LLPClassifier``, on Gaussian rows with exact counts.

The learner either finds the plane or is lost. Once it has found it, the counts give away nearly
every label, and the error is about that of the best learner that sees them all. The form of
the law is derived in ``docs/sharp-law.md``, and its constants are fitted to runs of the learner.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaincc, ndtr

from theory.constants import kappa2, within_class_variance

_SHARE_OF_RANDOM = 0.455
"""The error of the learner, over that of a random plane among those that fit every label."""

_SHAPE_PER_FEATURE = 0.6
"""The shape of the error's gamma law, for each feature."""

_SPENT_PER_FEATURE = 1.3
"""The bags that go into telling which rows of a bag are the positive ones, for each feature."""

_CLIFF_PER_FEATURE = 2.5
"""With this many large bags a feature, and a gap of 1, half of the runs find the plane."""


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
    positive, negative = ndtr(-ell), ndtr(ell)
    if k is None:
        gap, width, share = 1.0, 0.6, positive
        room1 = room0 = 1 / q
    else:
        excess = q * kappa2(q, k, ell) / 2
        gap = float(excess / (excess + within_class_variance(k / q, ell)))  # Algorithm 4's 1 - t.
        width, share = -0.8 * np.log(gap), k / q
        room1, room0 = positive / k, negative / (q - k)
    # The mass between neighbouring rows of each class, times m, limits how far a plane can move.
    tilt, shift = (room1 + room0) / 2, (room1**2 + room0**2) / (room1 + room0)
    found = _SHARE_OF_RANDOM * ((d - 1) * tilt + shift) / max(m - _SPENT_PER_FEATURE * d, 1)
    # A bag with only a row or two of one label has few ways to place them, which helps.
    mixing = q * positive * negative if k is None else k * (q - k) / q
    cliff = _CLIFF_PER_FEATURE * d / gap * mixing / (mixing + 0.8)
    lost = ndtr(np.log(cliff / m) * d**0.25 / width)
    if_constant = negative if share > 0.5 else positive
    shape = _SHAPE_PER_FEATURE * d * tilt / shift
    return LearnerLaw(float(lost), float(if_constant), min(found, 0.5), shape)
