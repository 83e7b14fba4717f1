"""Moments of g ~ N(0, 1) given its label, which is 1 where g > ℓ (proof of Lemma C.4)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import erfcx

from theory._domain import Floats, floats, real, require


def truncated_mean(ell: ArrayLike, label: ArrayLike = 1) -> Floats:
    """E g₁ = φ(ℓ)/(1 - Φ(ℓ)) and E g₀ = -φ(ℓ)/Φ(ℓ). Proof of Lemma C.4, as printed.

    >>> print(truncated_mean(0, label=[0, 1]).round(4))
    [-0.7979  0.7979]
    """
    sign = _sign(label)
    return floats(sign * np.sqrt(2 / np.pi) / erfcx(sign * real("ell", ell) / np.sqrt(2)))


def truncated_second_moment(ell: ArrayLike, label: ArrayLike = 1) -> Floats:
    """E g_a² = 1 + ℓ E g_a for the label a. Proof of Lemma C.4, as printed."""
    return floats(1 + real("ell", ell) * truncated_mean(ell, label))


def truncated_variance(ell: ArrayLike, label: ArrayLike = 1) -> Floats:
    """Var g_a = E g_a² - (E g_a)², from the moments printed in the proof of Lemma C.4.

    Far in the tail that difference cancels, so there it comes from Laplace's continued fraction:
    with t = 2/(ℓ + 3/(ℓ + ...)) and e = E g₁ - ℓ = 1/(ℓ + t), the variance is e (t - e).
    """
    cut = _sign(label) * real("ell", ell)
    near, far = np.minimum(cut, 8), np.maximum(cut, 8)
    mean = truncated_mean(near)
    t = np.zeros_like(far)
    for n in range(20, 1, -1):
        t = n / (far + t)
    excess = 1 / (far + t)
    return floats(np.where(cut < 8, 1 - mean * (mean - near), excess * (t - excess)))


def mean_gap(ell: ArrayLike) -> Floats:
    """Δ = E g₁ - E g₀ = φ(ℓ)/(Φ(ℓ)(1 - Φ(ℓ))), from the moments printed for Lemma C.4."""
    return floats(truncated_mean(ell, 1) - truncated_mean(ell, 0))


def _sign(label: ArrayLike) -> Floats:
    label = real("label", label)
    require("label", label, (label == 0) | (label == 1), "0 or 1")
    return floats(2 * label - 1)
