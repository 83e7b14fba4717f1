"""Bags whose label sum K is random: Appendix H as corrected (erratum F1), and label flips.

``weights[..., k]`` is Pr[K = k] for k in 0..q, and p̄ = E K/q. These forms are our own; the paper's
are in ``theory.as_printed``.
"""

import numpy as np
from numpy.typing import ArrayLike

from theory import geometry
from theory._domain import Floats, floats, real, require
from theory.constants import kappa2, ratio, row_mean, row_variance
from theory.moments import BagMoments, tilted_moments
from theory.truncated import mean_gap


def distribution(weights: ArrayLike) -> Floats:
    """The weights of Definition H.1, checked."""
    weights = real("weights", weights, 0, 1)
    if weights.ndim == 0 or weights.shape[-1] < 3:
        raise ValueError("weights must have q + 1 entries, with q at least 2")
    total = weights.sum(axis=-1)
    require("weights", total, np.abs(total - 1) <= 1e-8, "probabilities with sum 1")
    return weights


def mixture_share(weights: ArrayLike) -> Floats:
    """p̄ = E K/q. A single row has the law that it has in a bag with k/q = p̄."""
    weights = distribution(weights)
    return floats(np.minimum(1, weights @ np.linspace(0, 1, weights.shape[-1])))


def mixture_kappa2(weights: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """κ2 = 2 Δ² [q p̄ (1 - p̄) - Var K]/(q (q - 1)), which is negative for over-dispersed bags."""
    weights, share = distribution(weights), mixture_share(weights)
    q = weights.shape[-1] - 1
    variance = np.vecdot(weights, (np.arange(q + 1) - q * share[..., None]) ** 2)
    return floats(2 * mean_gap(ell) ** 2 * (q * share * (1 - share) - variance) / (q * (q - 1)))


def mixture_rho(gamma: ArrayLike, weights: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """Lemma H.4 as corrected: ρ = 2 + γ² κ2/(1 - γ² κ1), with κ1 at p̄ and ``mixture_kappa2``.

    So r* maximises ρ if Var K < q p̄ (1 - p̄), minimises it if Var K is larger, and at equality
    (i.i.d. bags, for one) ρ is constant.
    """
    return ratio(gamma, row_variance(mixture_share(weights), ell), mixture_kappa2(weights, ell))


def mixture_moments(
    mean: ArrayLike, cov: ArrayLike, normal: ArrayLike, offset: ArrayLike, weights: ArrayLike
) -> BagMoments:
    """Equation (54) as corrected: Σ_D = Σ p_k Σ_Dk, and Σ_B = Σ p_k Σ_Bk + Cov_k(μ_Bk)."""
    ell = geometry.ell(mean, cov, normal, offset)
    shift = row_mean(mixture_share(weights), ell)
    return tilted_moments(
        mean, cov, normal, shift, shift * (shift - ell), mixture_kappa2(weights, ell)
    )


def flipped_kappa2(q: ArrayLike, k: ArrayLike, flip: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """(1 - 2 flip)² κ2: the signal left when each label flips before its row is drawn."""
    return floats((1 - 2 * real("flip", flip, 0, 1)) ** 2 * kappa2(q, k, ell))
