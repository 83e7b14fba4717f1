"""The chance that the complement satisfies more bags, so that the algorithm takes the wrong sign.

It matters for few bags, and for large or nearly balanced ones. There is a row for each angle.
"""

import numpy as np
from scipy.special import chndtr, i0e, ndtr

from theory._domain import Floats, floats
from theory.sharp.counts import log_count, sides
from theory.sharp.threshold import ThresholdLaw

_NEARLY_NORMAL = 100.0
"""Past this root of its mean a Poisson count is normal, so only the gap between roots counts."""


def at_origin(angle: Floats, m: float, q: int, k: int) -> Floats:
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


def with_offset(right: ThresholdLaw, wrong: ThresholdLaw) -> Floats:
    """Algorithm 4: each sign scores the bags that its best threshold satisfies.

    On the arcsine scale a share of m bags has the variance 1/(4m). The best of many thresholds
    varies less than one does, the more so the fewer bags each satisfies. The power 1/6 for that
    is measured, not derived.
    """
    gap = np.arcsin(np.sqrt(right.best_chance)) - np.arcsin(np.sqrt(wrong.best_chance))
    return floats(ndtr(-np.sqrt(2 * right.m) * gap / right.best_chance ** (1 / 6)))
