"""Where the search begins. The likelihood has many local maxima, so the start decides much."""

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.likelihood.fit import Model
from llpverify.algorithms.likelihood.prior import Prior
from llpverify.algorithms.likelihood.whitening import Basis
from llpverify.problems import Bags
from llpverify.problems.arrays import Floats

SHARPNESS = 3.0
"""The standard deviation of the rows' log-odds at a start."""


def starts(bags: Bags, basis: Basis, rng: Generator, extra: int = 0) -> list[Model]:
    """The regression of counts on bag sums, the mean, and the spectral directions of both signs."""
    rank, share = len(basis.variances), positive_share(bags)
    root = np.sqrt(bags.sizes)
    sums = bags.sums(bags.rows)[:, :rank] / root[:, None]
    excess = (bags.counts - bags.sizes * (share if basis.intercept else 0.5)) / root
    # Once a bag's count is known, its sum varies least along the normal. With equal counts, the
    # bottom eigenvector of this scatter is Algorithm 2's direction.
    given = np.column_stack([root, excess])
    residual = sums - given @ np.linalg.lstsq(given, sums)[0]
    values, vectors = np.linalg.eigh(residual.T @ residual / len(bags))
    mixed = vectors @ (rng.standard_normal((rank, extra)) / (values[:, None] + 0.1) ** 2)
    directions = [sign * vector for vector in vectors.T[:2] for sign in (1, -1)] + list(mixed.T)
    if basis.intercept:
        # Algorithm 3, for any covariance: right if the rows come from a centred Gaussian.
        mean = basis.centre @ basis.axes
        directions += [mean, -mean]
    models = [_start(direction, SHARPNESS, share, basis) for direction in directions]
    # From zero weights, the first step is the regression.
    return [_start(excess @ sums, 0.3, share, basis), *models]


def positive_share(bags: Bags) -> float:
    return float((bags.counts.sum() + 0.5) / (bags.sizes.sum() + 1))


def _start(direction: Floats, sharpness: float, share: float, basis: Basis) -> Model:
    weights = sharpness * direction / (np.linalg.norm(direction) + 1e-300)
    intercept = np.log(share / (1 - share)) * np.sqrt(1 + np.pi * sharpness**2 / 8)
    prior = Prior(basis, len(weights) / SHARPNESS**2)
    return Model(np.append(weights, [intercept] * basis.intercept), prior)
