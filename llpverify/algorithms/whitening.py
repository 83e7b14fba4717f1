"""The change of variables that gives uncorrelated features of unit variance."""

import numpy as np

from llpverify.problems.arrays import Floats

_EPSILON = float(np.finfo(float).eps)


def whitening(covariance: Floats, mean: Floats | None = None) -> Floats:
    """The matrix W with ``W.T @ covariance @ W = I``, which is Σ^(-1/2) up to a rotation.

    It is found from the correlations, so the units of the features do not matter. A constant
    feature, or one that is a linear combination of others, adds no column.

    Parameters
    ----------
    covariance : ndarray of shape (d, d)
        The covariance of the features or, for a model without an intercept, their second moments.
    mean : ndarray of shape (d,), optional
        The mean of the features. If it is given, a feature that varies only in the last few bits
        of its mean counts as constant.

    Returns
    -------
    ndarray of shape (d, r)
        r is the rank of the covariance, and may be 0. The columns are the principal components of
        the standardised features, from the least variance to the most. The row of a constant
        feature is zero.

    Examples
    --------
    The second feature is the first in other units, and the third is constant.

    >>> import numpy as np
    >>> covariance = np.array([[1.0, 1e6, 0.0], [1e6, 1e12, 0.0], [0.0, 0.0, 0.0]])
    >>> W = whitening(covariance)
    >>> W.shape
    (3, 1)
    >>> (W.T @ covariance @ W).round(12)
    array([[1.]])
    """
    d = len(covariance)
    deviations = np.sqrt(np.maximum(covariance.diagonal(), 0))
    varies = deviations > (0 if mean is None else 4 * _EPSILON * np.abs(mean))
    scale = np.divide(1, deviations, out=np.zeros(d), where=varies)[:, None]
    variances, components = np.linalg.eigh(covariance * scale * scale.T)
    # Each correlation carries a few roundings, which move an eigenvalue by at most d times as much.
    first = variances.searchsorted(16 * d * _EPSILON * max(variances[-1], 1), side="right")
    return np.asarray(scale * components[:, first:] / np.sqrt(variances[first:]))
