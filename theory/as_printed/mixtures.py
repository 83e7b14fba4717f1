"""Appendix H with its squared weights (erratum F1)."""

import numpy as np
from numpy.typing import ArrayLike

from theory._domain import (
    Floats,
    real,
)
from theory.constants import rho_from_constants, row_variance
from theory.mixtures import distribution
from theory.truncated import mean_gap


def mixture_rho(gamma: ArrayLike, weights: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """2 + γ² Σ p_k² κ2(k)/(Σ p_k² - γ² Σ p_k² κ1(k)). Lemma H.4, reconstructed; erratum F1.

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
    2.2643
    """
    squares = distribution(weights) ** 2
    squares /= squares.sum(axis=-1, keepdims=True)
    q = squares.shape[-1] - 1
    p, ell = np.linspace(0, 1, q + 1), real("ell", ell)[..., None]
    excess = 2 * p * (1 - p) * mean_gap(ell) ** 2 / (q - 1)
    return rho_from_constants(
        gamma, np.vecdot(squares, row_variance(p, ell)), np.vecdot(squares, excess)
    )
