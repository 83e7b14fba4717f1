"""Definition C.3 as Appendix C.1 uses it (erratum F4)."""

import numpy as np
from numpy.typing import ArrayLike

from theory._domain import (
    Floats,
    floats,
)
from theory.constants import kappa1, kappa2


def kappa3(q: ArrayLike, k: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """κ2/((1 - κ1)(1 - max(0, κ1))). Definition C.3, reconstructed from its ρ(r*); erratum F4.

    Parameters
    ----------
    q : array_like
        The size of a bag, at least 2.
    k : array_like
        The number of positive rows in a bag, from 1 to q - 1.
    ell : array_like, default 0
        ℓ, the distance from the mean to the plane in standard deviations.

    Returns
    -------
    float or ndarray
        κ3, which is positive.

    Examples
    --------
    >>> print(kappa3(3, 1).round(4))
    0.6553
    """
    loss = kappa1(q, k, ell)
    return floats(kappa2(q, k, ell) / ((1 - loss) * (1 - np.maximum(0, loss))))
