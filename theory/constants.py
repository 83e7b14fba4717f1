"""η, κ1, κ2, κ3, θ and ρ: Appendix A, Definitions 4.3 and C.3, Lemmas 4.4 and C.4.

Throughout, p = k/q, Δ is ``mean_gap(ℓ)``, and g_B is the whitened coordinate along the normal of
a uniform row of a bag.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import erf, ndtr

from theory._domain import Floats, bag_type, condition_number, floats, probability, real
from theory.truncated import mean_gap, truncated_variance


def eta(q: ArrayLike, k: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """η = (2k/q - 1) √(2/π), so that μ_B = η r* under N(0, I). Appendix A, reconstructed.

    The paper needs it at ℓ = 0 only; for any ℓ this is E g_B = Δ (p - 1 + Φ(ℓ)).

    >>> print(eta(3, 1).round(4))
    -0.266
    """
    q, k = bag_type(q, k)
    side = np.where(2 * k > q, -1, 1)  # Count the rarer label, whose share keeps all its digits.
    return floats(side * row_mean(np.minimum(k, q - k) / q, side * real("ell", ell)))


def kappa1(q: ArrayLike, k: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """κ1 = 1 - Var g_B = η (η - ℓ), which is (2/π)(2p - 1)² at ℓ = 0.

    Definitions 4.3 and C.3, reconstructed from the variances in the proof of Lemma B.4.

    >>> print(kappa1(3, 1).round(4))
    0.0707
    """
    mean = eta(q, k, ell)
    return floats(mean * (mean - real("ell", ell)))


def kappa2(q: ArrayLike, k: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """κ2 = Var g_D - 2 Var g_B = 2 p (1 - p) Δ²/(q - 1), which is 16 p (1 - p)/(π (q - 1)) at 0.

    Definitions 4.3 and C.3, reconstructed from the variances in the proof of Lemma B.4.

    >>> print(kappa2(2, 1).round(4))
    1.2732
    """
    q, k = bag_type(q, k)
    return floats(2 * (k / q) * ((q - k) / q) * mean_gap(ell) ** 2 / (q - 1))


def kappa3(q: ArrayLike, k: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """κ3 = κ2/((1 - κ1)(1 - min(0, κ1))), so that ρ(r*) - ρ(r) ≥ κ3 (1 - γ²).

    At ℓ = 0 this is Definition 4.3, reconstructed. Elsewhere it corrects Definition C.3
    (erratum F4), whose own form is ``theory.as_printed.kappa3``.

    >>> print(kappa3(3, 1).round(4))
    0.609
    """
    q, k = bag_type(q, k)
    variance = row_variance(k / q, ell)
    return floats(kappa2(q, k, ell) / (variance * np.maximum(1, variance)))


def theta(q: ArrayLike, k: ArrayLike, condition: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """θ = 2 (λmax/λmin) [1/(2 - max(0, 2κ1 - κ2)) + 1/(1 - max(0, κ1))], as Lemma B.4 uses it.

    Definitions 4.3 and C.3, reconstructed: the proof of Lemma B.4 shows both denominators, while
    their sum and the factor 2 are our reading.

    >>> print(theta(3, 1, condition=10).round(4))
    31.5224
    """
    q, k = bag_type(q, k)
    of_row = row_variance(k / q, ell)
    of_difference = 2 * of_row + kappa2(q, k, ell)
    reciprocals = 1 / np.minimum(2, of_difference) + 1 / np.minimum(1, of_row)
    return floats(2 * condition_number(condition) * reciprocals)


def rho(gamma: ArrayLike, q: ArrayLike, k: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """ρ = rᵀΣ_D r / rᵀΣ_B r = 2 + γ² κ2/(1 - γ² κ1). Lemmas 4.4 and C.4, reconstructed.

    >>> print(rho([0, 1], 3, 1).round(4))
    [2.    2.609]
    """
    q, k = bag_type(q, k)
    return rho_from_constants(gamma, row_variance(k / q, ell), kappa2(q, k, ell))


def row_mean(share: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """E g_B = Δ (p - 1 + Φ(ℓ)) when a row is positive with probability p. Reconstructed."""
    p, ell = probability("share", share), real("ell", ell)
    # Both forms are p - 1 + Φ(ℓ). The first keeps its digits for a small p, the second near 1/2.
    imbalance = np.where(p < 0.25, p - ndtr(-ell), p - 0.5 + erf(ell / np.sqrt(2)) / 2)
    return floats(mean_gap(ell) * imbalance)


def within_class_variance(share: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """p Var g₁ + (1 - p) Var g₀: the W of Lemma B.2 along the normal. Reconstructed."""
    p = probability("share", share)
    return floats(p * truncated_variance(ell, 1) + (1 - p) * truncated_variance(ell, 0))


def row_variance(share: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """Var g_B = 1 - κ1 = W + p (1 - p) Δ², a sum that cannot cancel. Lemma B.2, reconstructed."""
    p = probability("share", share)
    return floats(within_class_variance(p, ell) + p * (1 - p) * mean_gap(ell) ** 2)


def rho_from_constants(gamma: ArrayLike, variance: Floats, kappa2: Floats) -> Floats:
    """The ρ of Lemma C.4, for any values of ``variance`` = 1 - κ1 and of κ2."""
    squared = real("gamma", gamma, -1, 1) ** 2
    return floats(2 + squared * kappa2 / (1 - squared + squared * variance))
