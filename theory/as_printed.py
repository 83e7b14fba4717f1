"""Forms that are WRONG as the paper has them, kept so that they can be refuted.

``docs/errata.md`` explains each. The right forms are in ``theory`` itself.
"""

import numpy as np
from numpy.typing import ArrayLike

from theory._domain import Floats, floats, real
from theory.constants import kappa1, kappa2, ratio, row_variance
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
    p, ell = np.linspace(0, 1, q + 1), real("ell", ell)[..., None]
    excess = 2 * p * (1 - p) * mean_gap(ell) ** 2 / (q - 1)
    return ratio(gamma, np.vecdot(squares, row_variance(p, ell)), np.vecdot(squares, excess))
