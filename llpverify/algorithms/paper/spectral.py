"""The step that Algorithms 2 and 4 share: maximise ρ(r) = rᵀΣ_D r / rᵀΣ_B r."""

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.paper.stream import OneType
from llpverify.algorithms.whitening import whitening
from llpverify.arrays import Floats
from llpverify.errors import InputError


def spectral_normal(bags: OneType, rng: Generator, *, pooled: bool = True) -> Floats:
    """The unit vector r̂ of Steps 1 to 3, which estimates the normal up to its sign."""
    m, _, d = bags.shape
    if m <= d:
        raise InputError(f"too few bags: {d} features need at least {d + 1} bags, got {m}")
    _, Sigma_B, Sigma_D = bags.moments(rng, pooled=pooled)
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
    """Σ_B^(-1/2) up to a rotation. The paper assumes that it exists."""
    whiten = whitening(Sigma_B)
    if whiten.shape[1] < len(Sigma_B):
        variances = Sigma_B.diagonal()
        if variances.min() <= 0:
            raise InputError(
                f"the covariance is singular: feature {variances.argmin()} is constant"
            )
        raise InputError("the covariance is singular: some features are linearly dependent")
    return whiten
