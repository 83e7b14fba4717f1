"""The law of the error of ``LLPClassifier``, on Gaussian rows with exact counts.

The learner either finds the plane or is lost. Once it has found it, the counts give away nearly
every label, and the error is about that of the best learner that sees them all. The form of
the law is derived in ``docs/bags.md``, and its constants are fitted to runs of the learner.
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
        room1 = room0 = 1 / q
        mixed = 1 - positive**q - negative**q
        lost = _lost(m, d, q * positive * negative, gap=1.0, width=0.6)
        if_constant = min(positive, negative)
    else:
        room1, room0, mixed = positive / k, negative / (q - k), 1.0
        excess = q * kappa2(q, k, ell) / 2
        gap = float(excess / (excess + within_class_variance(k / q, ell)))  # Algorithm 4's 1 - t.
        lost = _lost(m, d, k * (q - k) / q, gap, width=-0.8 * np.log(gap))
        if_constant = negative if 2 * k > q else positive
    # The mass between neighbouring rows of each class, times m, limits how far a plane can move.
    tilt, shift = (room1 + room0) / 2, (room1**2 + room0**2) / (room1 + room0)
    useful = max(m - _SPENT_PER_FEATURE * d * mixed, 1)
    found = min(_SHARE_OF_RANDOM * ((d - 1) * tilt + shift) / useful, 0.5)
    return LearnerLaw(lost, float(if_constant), found, _SHAPE_PER_FEATURE * d * tilt / shift)


def _lost(m: float, d: float, mixing: float, gap: float, width: float) -> float:
    """The chance not to find the plane, which falls over a cliff in log m. All of it is fitted.

    The search starts from eigenvectors, so it needs more bags if their ``gap`` is small. With many
    features it must wait, as Algorithm 4 does, for d/gap² bags; with few it can look around. It
    needs fewer if ``mixing``, q p (1 - p), is small, since a bag then has few ways to be labelled.
    """
    power = min(0.27 * np.log(d), 2)
    cliff = 2.2 * (d + 1) / gap**power * mixing / (mixing + 0.5)
    return float(ndtr(np.log(cliff / m) * d**0.25 / width))
