"""Where the search begins. The likelihood has many local maxima, so the start decides much."""

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.likelihood.fit import Fit, Model
from llpverify.algorithms.likelihood.prior import Prior
from llpverify.algorithms.likelihood.whitening import Basis
from llpverify.problems import Bags
from llpverify.problems.arrays import Floats

SHARPNESS = 3.0
"""The standard deviation of the rows' log-odds at a start."""

RANDOM_STARTS, RANDOM_VALUES = 24, 8_000_000
"""There are at most this many random starts, and fewer if they would read more values a lap."""


def first_starts(bags: Bags, basis: Basis, symmetric: bool) -> list[Model]:
    """The regression of counts on bag sums, two spectral directions and the mean of the rows."""
    regression, _, spectrum = _moments(bags, basis)
    # With fewer bags than features, the low end of the spectrum is all zeros.
    directions = list(spectrum.T[:2]) if len(bags) > len(spectrum) else []
    directions += [_mean(basis)] * basis.intercept
    signs = (1,) if symmetric else (1, -1)
    models = [_start(bags, basis, sign * each) for each in directions for sign in signs]
    # From weights near zero, the first step is the weighted regression itself.
    return [_start(bags, basis, regression, SHARPNESS / 10), *models]


def further_starts(bags: Bags, basis: Basis, rng: Generator) -> list[Model]:
    """For few bags: random directions that favour the low end of the spectrum, and the mean again.

    The mean is then held for a while by a prior that is wide along it, or it would be forgotten.
    """
    _, values, spectrum = _moments(bags, basis)
    count = min(RANDOM_STARTS, 1 + RANDOM_VALUES // bags.rows.size)
    directions = rng.standard_normal((count, len(values))) / (values + 0.1) ** 1.5 @ spectrum.T
    models = [_start(bags, basis, direction) for direction in directions]
    if basis.intercept:
        axis = np.append(_unit(_mean(basis)), 0)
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


def positive_share(bags: Bags) -> float:
    return float((bags.counts.sum() + 0.5) / (bags.sizes.sum() + 1))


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
    values, vectors = np.linalg.eigh(residual.T @ residual / len(bags))
    return excess @ sums, values, vectors


def _mean(basis: Basis) -> Floats:
    """Algorithm 3 for any covariance: along the normal, if the rows' Gaussian is centred."""
    return basis.centre @ basis.axes


def _unit(direction: Floats) -> Floats:
    return direction / (float(np.linalg.norm(direction)) + 1e-300)


def _start(bags: Bags, basis: Basis, direction: Floats, sharpness: float = SHARPNESS) -> Model:
    share = positive_share(bags)
    intercept = np.log(share / (1 - share)) * np.sqrt(1 + np.pi * sharpness**2 / 8)
    weights = np.append(sharpness * _unit(direction), [intercept] * basis.intercept)
    return Model(weights, Prior(basis, len(weights) / SHARPNESS**2))
