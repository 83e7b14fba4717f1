"""Where the search begins. The likelihood has many local maxima, so the start decides much."""

import numpy as np
from scipy.linalg import eigh, hadamard
from scipy.special import logit

from llpverify.algorithms.likelihood import thresholds as T
from llpverify.algorithms.likelihood.data import Counts, Labels
from llpverify.problems.arrays import Floats


def regression(data: Counts) -> Floats:
    """The covariance of the bags' means with their shares."""
    return data.scatter[: data.features.basis.rank, -1]


def spectral(data: Counts, few: bool) -> list[Floats]:
    """The directions in which a bag's sum varies least, given its count.

    That is along the normal, whether the counts are fixed, binomial or over-dispersed. If they are
    fixed, the first direction is Algorithm 2's. With ``few`` bags the normal is spread over several
    eigenvectors, so signed sums of them are tried too.
    """
    rank = data.features.basis.rank
    if len(data.shares) <= rank:  # The low end of the spectrum is all zeros.
        return []
    count = min(rank, 4 if few else 2)
    vectors = eigh(data.unexplained, subset_by_index=[0, count - 1])[1].T
    if few and count == 4:
        return [*vectors[:3], *(hadamard(4) * [1.5, 1, 0.8, 0.6]) @ vectors]
    return list(vectors[:2])


def along(data: Counts | Labels, direction: Floats, scale: float = T.START_SCALE, rate: float | None = 0) -> Floats:
    """The weights whose log-odds have that direction and scale, and about the known rate."""
    basis = data.features.basis
    weights = scale * direction / (float(np.linalg.norm(direction)) + 1e-300)
    if rate is None:
        return weights
    intercept = logit(rate or data.rate) * np.sqrt(1 + np.pi * scale**2 / 8)
    if basis.intercept:
        return np.append(weights, intercept)
    # The nearest log-odds, by least squares, that vanish at the origin.
    return np.asarray(weights + (intercept - weights @ basis.mean) * basis.mean)
