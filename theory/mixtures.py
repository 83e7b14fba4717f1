"""Bags whose label sum K is random: Appendix H as corrected (erratum F1), and label flips.

``weights[..., k]`` is Pr[K = k] for k in 0..q, and p̄ = E K/q. These forms are our own; the paper's
are in ``theory.as_printed``.
"""

import numpy as np
from numpy.typing import ArrayLike

from theory import geometry
from theory._domain import (
    DomainError,
    Floats,
    floats,
    probability,
    require,
)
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


def mixture_share(weights: ArrayLike) -> Floats:
    """p̄ = E K/q. A single row has the law that it has in a bag with k/q = p̄.

    Parameters
    ----------
    weights : array_like of shape (..., q + 1)
        The chance of each label sum from 0 to q.

    Returns
    -------
    float or ndarray
        p̄, the chance that a row is positive.

    Examples
    --------
    >>> print(mixture_share([0, 0.5, 0, 0, 0.5, 0]).round(4))
    0.5
    """
    weights = distribution(weights)
    return floats(np.minimum(1, weights @ np.linspace(0, 1, weights.shape[-1])))


def mixture_kappa2(weights: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """κ2 = 2 Δ² [q p̄ (1 - p̄) - Var K]/(q (q - 1)), which is negative for over-dispersed bags.

    Parameters
    ----------
    weights : array_like of shape (..., q + 1)
        The chance of each label sum from 0 to q.
    ell : array_like, default 0
        ℓ, the distance from the mean to the plane in standard deviations.

    Returns
    -------
    float or ndarray
        κ2 of the mixture.

    Examples
    --------
    >>> print(mixture_kappa2([0, 0.5, 0, 0, 0.5, 0]).round(4))
    -0.2546
    """
    weights, share = distribution(weights), mixture_share(weights)
    q = weights.shape[-1] - 1
    variance = np.vecdot(weights, (np.arange(q + 1) - q * share[..., None]) ** 2)
    return floats(2 * mean_gap(ell) ** 2 * (q * share * (1 - share) - variance) / (q * (q - 1)))


def mixture_rho(gamma: ArrayLike, weights: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """Lemma H.4 as corrected: ρ = 2 + γ² κ2/(1 - γ² κ1), with κ1 at p̄ and ``mixture_kappa2``.

    So r* maximises ρ if Var K < q p̄ (1 - p̄), minimises it if Var K is larger, and at equality
    (i.i.d. bags, for one) ρ is constant.

    Parameters
    ----------
    gamma : array_like
        γ, the cosine of the whitened angle between a direction and the normal r*.
    weights : array_like of shape (..., q + 1)
        The chance of each label sum from 0 to q.
    ell : array_like, default 0
        ℓ, the distance from the mean to the plane in standard deviations.

    Returns
    -------
    float or ndarray
        ρ of the mixture.

    Examples
    --------
    >>> print(mixture_rho(1, [0, 0.5, 0, 0, 0.5, 0]).round(4))
    1.7454
    """
    return rho_from_constants(
        gamma, row_variance(mixture_share(weights), ell), mixture_kappa2(weights, ell)
    )


def mixture_moments(
    mean: ArrayLike, cov: ArrayLike, normal: ArrayLike, offset: ArrayLike, weights: ArrayLike
) -> BagMoments:
    """Equation (54) as corrected: Σ_D = Σ p_k Σ_Dk, and Σ_B = Σ p_k Σ_Bk + Cov_k(μ_Bk).

    Parameters
    ----------
    mean : array_like of shape (..., d)
        The mean μ of the Gaussian.
    cov : array_like of shape (..., d, d)
        The covariance Σ of the Gaussian.
    normal : array_like of shape (..., d)
        The normal r of the halfspace pos(rᵀx + c), of any positive length.
    offset : array_like
        Its offset c.
    weights : array_like of shape (..., q + 1)
        The chance of each label sum from 0 to q.

    Returns
    -------
    BagMoments
        μ_B, Σ_B and Σ_D.

    Examples
    --------
    >>> moments = mixture_moments([0, 0], [[1, 0], [0, 1]], [1, 0], 0, [0, 0.5, 0.5, 0])
    >>> print(moments.Sigma_D.diagonal().round(4))
    [2.4244 2.    ]
    """
    ell = geometry.ell(mean, cov, normal, offset)
    shift = row_mean(mixture_share(weights), ell)
    return moments_from_constants(
        mean, cov, normal, shift, shift * (shift - ell), mixture_kappa2(weights, ell)
    )


def flipped_kappa2(q: ArrayLike, k: ArrayLike, flip: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """(1 - 2 flip)² κ2: the signal left when each label flips before its row is drawn.

    Parameters
    ----------
    q : array_like
        The size of a bag, at least 2.
    k : array_like
        The number of positive rows in a bag, from 1 to q - 1.
    flip : array_like
        The chance that a label flips.
    ell : array_like, default 0
        ℓ, the distance from the mean to the plane in standard deviations.

    Returns
    -------
    float or ndarray
        κ2 of the noisy bags.

    Examples
    --------
    >>> print(flipped_kappa2(2, 1, flip=[0, 0.25, 0.5]).round(4))
    [1.2732 0.3183 0.    ]
    """
    return floats((1 - 2 * probability("flip", flip)) ** 2 * kappa2(q, k, ell))
