"""The moments of a bag along the normal by numerical integration, with no closed form in them.

They judge the closed forms, ours or a user's, to about 1e-13.
"""

from typing import NamedTuple

import numpy as np

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(96)

RTOL = 1e-9
"""For a closed form against these integrals. At |ℓ| = 30 a sound one rounds exponents of 450, for
1e-13, and then loses up to three more digits where terms of size ℓ² cancel."""


class Law(NamedTuple):
    mean: float
    variance: float


class BagLaw(NamedTuple):
    """E g_B, Var g_B and Var g_D."""

    mean: float
    of_row: float
    of_difference: float


def class_law(ell: float, label: int) -> Law:
    """Of N(0, 1) given its label, which is 1 above ℓ."""
    sign = 2 * label - 1
    peak = max(sign * ell, 0)
    # Outside these ends the density is below e^-50 of its peak.
    low, high = max(sign * ell, -10), np.hypot(peak, 10)
    g = low + (high - low) * (_NODES + 1) / 2
    mass = _WEIGHTS * np.exp((peak - g) * (peak + g) / 2)
    mean = mass @ g / mass.sum()
    return Law(sign * mean, mass @ (g - mean) ** 2 / mass.sum())


def bag_law(q: int, k: int, ell: float = 0.0) -> BagLaw:
    """By the labels of a uniform row, and of a pair drawn without replacement."""
    means, variances = np.transpose([class_law(ell, 0), class_law(ell, 1)])
    counts = np.array([q - k, k], dtype=np.float64)
    pairs = (np.outer(counts, counts) - np.diag(counts)) / (q * (q - 1))
    mean = counts @ means / q
    squares = np.add.outer(variances, variances) + np.subtract.outer(means, means) ** 2
    return BagLaw(mean, counts @ (variances + (means - mean) ** 2) / q, (pairs * squares).sum())
