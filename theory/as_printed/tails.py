"""Lemma E.6 without the absolute value (erratum F8)."""

import numpy as np
from numpy.typing import ArrayLike

from theory._domain import (
    Floats,
    floats,
    nonnegative,
    real,
)


def mean_bound(ell: ArrayLike, gamma0: ArrayLike) -> Floats:
    """γ_ℓ = max(γ0, 2ℓ), for a constant γ0 that the paper leaves open. Lemma E.6; erratum F8.

    Parameters
    ----------
    ell : array_like
        ℓ, the distance from the mean to the plane in standard deviations.
    gamma0 : array_like
        The constant γ0 of Lemma E.6.

    Returns
    -------
    float or ndarray
        γ_ℓ.

    Examples
    --------
    >>> print(mean_bound([-3, 3], gamma0=2).round(4))
    [2. 6.]
    """
    return floats(np.maximum(nonnegative("gamma0", gamma0), 2 * real("ell", ell)))
