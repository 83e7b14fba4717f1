"""The change of variables that gives uncorrelated features of unit variance."""

import numpy as np

from llpverify.arrays import Floats

_EPSILON = float(np.finfo(float).eps)


def whitening(covariance: Floats, mean: Floats | None = None) -> Floats:
    """The matrix W with ``W.T @ covariance @ W = I``, which is Σ^(-1/2) up to a rotation.

    It is found from the correlations, so the units of the features do not matter. A constant
    feature, or one that is a linear combination of others, adds no column.

    W has a column for each principal component of the standardised features, from the least
    variance to the most. Given the ``mean``, one that varies only in its last bits is constant.
    """
    d = len(covariance)
    deviations = np.sqrt(np.maximum(covariance.diagonal(), 0))
    varies = deviations > (0 if mean is None else 4 * _EPSILON * np.abs(mean))
    scale = np.divide(1, deviations, out=np.zeros(d), where=varies)[:, None]
    variances, components = np.linalg.eigh(covariance * scale * scale.T)
    # Each correlation carries a few roundings, which move an eigenvalue by at most d times as much.
    first = variances.searchsorted(16 * d * _EPSILON * max(variances[-1], 1), side="right")
    return np.asarray(scale * components[:, first:] / np.sqrt(variances[first:]))
