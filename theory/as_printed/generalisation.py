"""Remark 1.1 and Theorem D.2, which both admit one-label bags (errata F9 and F7)."""

import numpy as np
from numpy.typing import ArrayLike

from theory import generalisation
from theory._domain import (
    Floats,
    bag_size,
    floats,
    require,
    whole,
)


def common_type_share(largest: ArrayLike) -> Floats:
    """1/Q²: among bags of at most Q rows, some (q, k) has this share. Remark 1.1; erratum F9.

    Parameters
    ----------
    largest : array_like
        Q, the largest size of a bag.

    Returns
    -------
    float or ndarray
        The share.

    Examples
    --------
    >>> print(common_type_share(4).round(4))
    0.0625
    """
    return floats(1 / whole("largest", largest, 2) ** 2)


def instance_error_bound(error: ArrayLike, q: ArrayLike, k: ArrayLike) -> Floats:
    """4 ε' for a bag error ε' < 1/(4q), and otherwise 1, for k in 1..q. Theorem D.2; erratum F7.

    Parameters
    ----------
    error : array_like
        The bag error of the hypothesis.
    q : array_like
        The size of a bag, at least 2.
    k : array_like
        The number of positive rows in a bag, from 1 to q.

    Returns
    -------
    float or ndarray
        The stated bound on Pr[f ≠ h].

    Examples
    --------
    >>> print(instance_error_bound(0.05, q=3, k=3).round(4))
    0.2
    """
    q, k = np.broadcast_arrays(bag_size(q), whole("k", k, 1))
    require("k", k, k <= q, "in 1..q")
    return generalisation.instance_error_bound(error, q, 1)
