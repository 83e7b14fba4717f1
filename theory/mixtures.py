"""Bags whose label sum K is random: Appendix H as corrected (erratum F1), and label flips.

``weights[..., k]`` is Pr[K = k] for k in 0..q, and p̄ = E K/q. These forms are our own; the paper's
are in ``theory.as_printed``.
"""

import numpy as np
from numpy.typing import ArrayLike

from theory import geometry
from theory._domain import DomainError, Floats, floats, probability, require
from theory.constants import kappa2, rho_from_constants, row_mean, row_variance
from theory.moments import BagMoments, moments_from_constants
from theory.truncated import mean_gap


def distribution(weights: ArrayLike) -> Floats:
    """The weights of Definition H.1, checked."""
    weights = probability("weights", weights)
    if weights.ndim == 0 or weights.shape[-1] < 3:
        raise DomainError("weights must have q + 1 entries, with q at least 2")
    total = weights.sum(axis=-1)
    require("weights", total, np.abs(total - 1) <= 1e-8, "probabilities with sum 1")
    return weights


def label_sum(weights: ArrayLike) -> tuple[int, Floats, Floats]:
    """q, E K and Var K: all that the moments of a mixture take from its weights."""
    weights = distribution(weights)
    q = weights.shape[-1] - 1
    mean = np.minimum(q, weights @ np.arange(q + 1))
    return q, mean, np.vecdot(weights, (np.arange(q + 1) - mean[..., None]) ** 2)


def mixture_share(weights: ArrayLike) -> Floats:
    """p̄ = E K/q. A single row is distributed as in a bag with k/q = p̄."""
    q, mean, _ = label_sum(weights)
    return floats(mean / q)


def mixture_kappa2(weights: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """κ2 = 2 Δ² [q p̄ (1 - p̄) - Var K]/(q (q - 1)), which is negative for over-dispersed bags."""
    q, mean, variance = label_sum(weights)
    return floats(2 * mean_gap(ell) ** 2 * (mean * (1 - mean / q) - variance) / (q * (q - 1)))


def mixture_rho(gamma: ArrayLike, weights: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """Lemma H.4 as corrected: ρ = 2 + γ² κ2/(1 - γ² κ1), with κ1 at p̄ and ``mixture_kappa2``.

    So r* maximises ρ if Var K < q p̄ (1 - p̄), minimises it if Var K is larger, and at equality
    (i.i.d. bags, for one) ρ is constant.

    >>> print(mixture_rho(1, [0, 0.5, 0, 0, 0.5, 0]).round(4))
    1.7454
    """
    return rho_from_constants(
        gamma, row_variance(mixture_share(weights), ell), mixture_kappa2(weights, ell)
    )


def mixture_moments(
    mean: ArrayLike, cov: ArrayLike, normal: ArrayLike, offset: ArrayLike, weights: ArrayLike
) -> BagMoments:
    """Equation (54) as corrected: Σ_D = Σ p_k Σ_Dk, and Σ_B = Σ p_k Σ_Bk + Cov_k(μ_Bk)."""
    ell = geometry.ell(mean, cov, normal, offset)
    shift = row_mean(mixture_share(weights), ell)
    return moments_from_constants(
        mean, cov, normal, shift, shift * (shift - ell), mixture_kappa2(weights, ell)
    )


def flipped_kappa2(q: ArrayLike, k: ArrayLike, flip: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """(1 - 2 flip)² κ2: the signal left when each label flips before its row is drawn."""
    return floats((1 - 2 * probability("flip", flip)) ** 2 * kappa2(q, k, ell))
