"""μ_B, Σ_B and Σ_D (Section 2 and Lemma B.2)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from theory import geometry
from theory._domain import DomainError, Floats, bag_type, floats, square, vector
from theory.constants import eta, kappa1, kappa2


class BagMoments(NamedTuple):
    """The mean and covariance of a uniform row, and the covariance of two rows' difference."""

    mu_B: Floats
    Sigma_B: Floats
    Sigma_D: Floats


def moments_from_classes(
    mean0: ArrayLike, cov0: ArrayLike, mean1: ArrayLike, cov1: ArrayLike, q: ArrayLike, k: ArrayLike
) -> BagMoments:
    """Lemma B.2, reconstructed. It needs no Gaussian, only each class's mean and covariance.

    With p = k/q, D = mean1 - mean0 and W = p cov1 + (1 - p) cov0:
    Σ_B = W + p (1 - p) D Dᵀ and Σ_D = 2 Σ_B + 2 p (1 - p) D Dᵀ/(q - 1).
    """
    q, k = (value[..., None, None] for value in bag_type(q, k))
    cov0, cov1 = square("cov0", cov0), square("cov1", cov1)
    p, d = k / q, cov0.shape[-1]
    if cov1.shape[-1] != d:
        raise DomainError(f"cov1 must be {d} by {d} like cov0, got shape {cov1.shape}")
    mean0 = vector("mean0", mean0, d)
    gap = vector("mean1", mean1, d) - mean0
    between = p * (1 - p) * _outer(gap)
    Sigma_B = p * cov1 + (1 - p) * cov0 + between
    mu_B = np.broadcast_to(mean0 + p[..., 0] * gap, Sigma_B.shape[:-1]).copy()
    return BagMoments(mu_B, Sigma_B, 2 * Sigma_B + 2 * between / (q - 1))


def bag_moments(
    mean: ArrayLike,
    cov: ArrayLike,
    normal: ArrayLike,
    offset: ArrayLike,
    q: ArrayLike,
    k: ArrayLike,
) -> BagMoments:
    """The moments of Ex(f, N(μ, Σ), q, k): Lemma B.2 for Gaussians, reconstructed.

    With v = Σ r*/|Σ^(1/2) r*|: μ_B = μ + η v, Σ_B = Σ - κ1 v vᵀ and Σ_D = 2 Σ_B + κ2 v vᵀ.

    >>> moments = bag_moments([0, 0], [[1, 0], [0, 1]], [1, 0], 0, q=3, k=1)
    >>> print(moments.Sigma_B.diagonal().round(4))
    [0.9293 1.    ]
    """
    at = (q, k, geometry.ell(mean, cov, normal, offset))
    return moments_from_constants(mean, cov, normal, eta(*at), kappa1(*at), kappa2(*at))


def moments_from_constants(
    mean: ArrayLike, cov: ArrayLike, normal: ArrayLike, eta: Floats, kappa1: Floats, kappa2: Floats
) -> BagMoments:
    """The formulas of ``bag_moments`` for any values of η, κ1 and κ2."""
    cov, normal = floats(cov), floats(normal)
    v = (cov @ normal[..., None])[..., 0]
    v = v / np.sqrt(np.vecdot(normal, v))[..., None]
    Sigma_B = cov - kappa1[..., None, None] * _outer(v)
    Sigma_D = 2 * Sigma_B + kappa2[..., None, None] * _outer(v)
    return BagMoments(floats(mean) + eta[..., None] * v, Sigma_B, Sigma_D)


def _outer(v: Floats) -> Floats:
    return v[..., :, None] * v[..., None, :]
