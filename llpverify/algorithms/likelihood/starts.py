"""Where the search begins. The likelihood has many local maxima, so the start decides much."""

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.likelihood.data import has_one_proportion, positive_share
from llpverify.algorithms.likelihood.fit import Fit, Model
from llpverify.algorithms.likelihood.prior import Prior
from llpverify.algorithms.likelihood.whitening import Basis
from llpverify.problems import Bags
from llpverify.problems.arrays import Floats

SHARPNESS = 3.0
"""The standard deviation of the rows' log-odds at a start."""

RANDOM_WEIGHTS = 200
"""The random starts have about this many weights in all: in high dimension they never hit."""


def first_starts(bags: Bags, basis: Basis, symmetric: bool) -> list[Model]:
    """The regression of counts on bag sums, two spectral directions and the mean of the rows."""
    regression, _, spectrum = _moments(bags, basis)
    # With fewer bags than features, the low end of the spectrum is all zeros.
    directions = list(spectrum.T[:2]) if len(bags) > len(spectrum) else []
    # This is Algorithm 3 for any covariance: right if the rows' Gaussian is centred.
    directions += [basis.mean] * basis.intercept
    signs = (1,) if symmetric else (1, -1)
    models = [_start(bags, basis, sign * each) for each in directions for sign in signs]
    if not has_one_proportion(bags) or not (models and (basis.intercept or symmetric)):
        # From weights near zero, the first step is the weighted regression itself.
        models.append(_start(bags, basis, regression, SHARPNESS / 10))
    return models


def further_starts(bags: Bags, basis: Basis, rng: Generator) -> list[Model]:
    """For few bags: random directions that favour the low end of the spectrum, and the mean again.

    The mean is then held for a while by a prior that is wide along it, or it would be forgotten.
    """
    _, values, spectrum = _moments(bags, basis)
    count = min(RANDOM_WEIGHTS // len(values), 24)
    directions = rng.standard_normal((count, len(values))) / (values + 0.1) ** 1.5 @ spectrum.T
    models = [_start(bags, basis, direction) for direction in directions]
    if basis.intercept:
        axis = np.append(_unit(basis.mean), 0)
        stretch = np.eye(len(axis)) + 7 * np.outer(axis, axis)
        stretched = Bags(bags.rows @ stretch, bags.sizes, bags.counts)
        for sign in (1, -1):
            start = _start(bags, basis, sign * axis[:-1])
            held = Fit(stretched, start._replace(weights=np.linalg.solve(stretch, start.weights)))
            model = held.settle(20).model
            models.append(model._replace(weights=stretch @ model.weights))
    return models


def flipped_start(bags: Bags, model: Model) -> Model:
    """The opposite direction, with the plane moved to where the counts need it."""
    basis = model.prior.basis
    return _start(bags, basis, -model.weights[: len(basis.variances)])


def _moments(bags: Bags, basis: Basis) -> tuple[Floats, Floats, Floats]:
    """The covariance of bag sums with counts, and the spectrum of what the counts leave over.

    Given its count, a bag's sum varies least along the normal, whether the counts are fixed,
    binomial or over-dispersed. If they are fixed, the first eigenvector is Algorithm 2's direction.
    """
    root = np.sqrt(bags.sizes)
    sums = bags.sums(bags.rows)[:, : len(basis.variances)] / root[:, None]
    excess = (bags.counts - bags.sizes * (positive_share(bags) if basis.intercept else 0.5)) / root
    given = np.column_stack([root, excess])
    residual = sums - given @ np.linalg.lstsq(given, sums)[0]
    scatter = residual.T @ residual / len(bags)
    if not basis.intercept:
        scatter += np.outer(basis.mean, basis.mean)  # The part of the unit variance that is mean.
    values, vectors = np.linalg.eigh(scatter)
    return excess @ sums, values, vectors


def _unit(direction: Floats) -> Floats:
    return direction / (float(np.linalg.norm(direction)) + 1e-300)


def _start(bags: Bags, basis: Basis, direction: Floats, sharpness: float = SHARPNESS) -> Model:
    share = positive_share(bags)
    intercept = np.log(share / (1 - share)) * np.sqrt(1 + np.pi * sharpness**2 / 8)
    weights = sharpness * _unit(direction)
    if basis.intercept:
        weights = np.append(weights, intercept)
    else:  # The nearest log-odds, by least squares, that vanish at the origin.
        weights += (intercept - weights @ basis.mean) * basis.mean
    return Model(weights, Prior(basis, len(weights) / SHARPNESS**2))
