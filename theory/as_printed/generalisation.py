"""Remark 1.1 and Theorem D.2, which both admit one-label bags (errata F9 and F7)."""

import numpy as np
from numpy.typing import ArrayLike

from theory._domain import Floats, floats, real, require, whole


def common_type_share(largest: ArrayLike) -> Floats:
    """1/Q², the share of some (q, k) that the learner can use. Remark 1.1; erratum F9."""
    return floats(1 / whole("largest", largest, 1) ** 2)


def instance_error_bound(error: ArrayLike, q: ArrayLike, k: ArrayLike) -> Floats:
    """4 ε' for a bag error ε' < 1/(4q), and otherwise 1, for k in 1..q. Theorem D.2; erratum F7."""
    q, k = np.broadcast_arrays(whole("q", q, 1), whole("k", k, 1))
    require("k", k, k <= q, "in 1..q")
    error = real("error", error, 0, 1)
    return floats(np.where(error < 1 / (4 * q), 4 * error, 1))
