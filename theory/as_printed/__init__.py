"""The paper's own forms, wherever an erratum replaces them. ``theory`` has the corrected ones."""

import numpy as np
from numpy.typing import ArrayLike

from theory import generalisation
from theory._domain import Floats, bag_size, floats, nonnegative, real, require, whole
from theory.as_printed import sample_sizes as sample_sizes
from theory.constants import kappa1, kappa2, rho_from_constants, row_variance
from theory.mixtures import distribution
from theory.truncated import mean_gap


def kappa3(q: ArrayLike, k: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """κ2/((1 - κ1)(1 - max(0, κ1))). Definition C.3, reconstructed from its ρ(r*); erratum F4."""
    loss = kappa1(q, k, ell)
    return floats(kappa2(q, k, ell) / ((1 - loss) * (1 - np.maximum(0, loss))))


def mixture_rho(gamma: ArrayLike, weights: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """2 + γ² Σ p_k² κ2(k)/(Σ p_k² - γ² Σ p_k² κ1(k)). Lemma H.4, reconstructed; erratum F1."""
    squares = distribution(weights) ** 2
    squares /= squares.sum(axis=-1, keepdims=True)
    q = squares.shape[-1] - 1
    p, ell = floats(np.arange(q + 1)) / q, real("ell", ell)[..., None]
    excess = 2 * p * (1 - p) * mean_gap(ell) ** 2 / (q - 1)
    return rho_from_constants(
        gamma, np.vecdot(squares, row_variance(p, ell)), np.vecdot(squares, excess)
    )


def common_type_share(largest: ArrayLike) -> Floats:
    """1/Q²: among bags of at most Q rows, some (q, k) has this share. Remark 1.1; erratum F9."""
    return floats(1 / whole("largest", largest, 2) ** 2)


def instance_error_bound(error: ArrayLike, q: ArrayLike, k: ArrayLike) -> Floats:
    """4 ε' for a bag error ε' < 1/(4q), and otherwise 1, for k in 1..q. Theorem D.2; erratum F7."""
    q, k = np.broadcast_arrays(bag_size(q), whole("k", k, 1))
    require("k", k, k <= q, "in 1..q")
    return generalisation.instance_error_bound(error, q, 1)


def mean_bound(ell: ArrayLike, gamma0: ArrayLike) -> Floats:
    """γ_ℓ = max(γ0, 2ℓ), for a constant γ0 that the paper leaves open. Lemma E.6; erratum F8."""
    return floats(np.maximum(nonnegative("gamma0", gamma0), 2 * real("ell", ell)))
