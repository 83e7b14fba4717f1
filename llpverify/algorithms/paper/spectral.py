"""The step that Algorithms 2 and 4 share: maximise ρ(r) = rᵀΣ_D r / rᵀΣ_B r."""

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.paper.moments import estimate_moments
from llpverify.problems.arrays import Floats


def spectral_normal(bags: Floats, rng: Generator, *, pooled: bool = True) -> Floats:
    """The unit vector r̂ of Steps 1 to 3, which estimates the normal up to its sign."""
    m, _, d = bags.shape
    if m <= d:
        raise ValueError(f"too few bags: {d} features need at least {d + 1} bags, got {m}")
    _, Sigma_B, Sigma_D = estimate_moments(bags, rng, pooled=pooled)
    return ratio_directions(Sigma_D, Sigma_B)[1][:, -1]


def ratio_directions(Sigma_D: Floats, Sigma_B: Floats) -> tuple[Floats, Floats]:
    """Lemma 4.5: the stationary values of ρ in rising order, and their directions as columns.

    The last column is Σ_B^(-1/2) TopEigenvector(Σ_B^(-1/2) Σ_D Σ_B^(-1/2)), of unit length.
    """
    whiten = _whitening(Sigma_B)
    ratios, vectors = np.linalg.eigh(whiten.T @ Sigma_D @ whiten)
    directions = whiten @ vectors
    return ratios, directions / np.hypot.reduce(directions, axis=0, initial=0.0)


def _whitening(Sigma_B: Floats) -> Floats:
    """Σ_B^(-1/2) up to a rotation, found from the correlations so that units do not matter."""
    variances = np.diag(Sigma_B)
    if variances.min() <= 0:
        raise ValueError(f"the covariance is singular: feature {variances.argmin()} is constant")
    scale = np.sqrt(variances)
    values, vectors = np.linalg.eigh(Sigma_B / np.outer(scale, scale))
    # Each correlation carries a few roundings, and moves an eigenvalue by at most d times that.
    if values[0] <= 16 * values.size * np.finfo(float).eps * values[-1]:
        raise ValueError("the covariance is singular: some features are linearly dependent")
    whiten: Floats = vectors / np.sqrt(values) / scale[:, None]
    return whiten
