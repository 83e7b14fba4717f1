"""Lemma E.6 without the absolute value (erratum F8)."""

import numpy as np
from numpy.typing import ArrayLike

from theory._domain import Floats, floats, real


def mean_bound(ell: ArrayLike, gamma0: ArrayLike) -> Floats:
    """γ_ℓ = max(γ0, 2ℓ), for a constant γ0 that the paper leaves open. Lemma E.6; erratum F8."""
    return floats(np.maximum(real("gamma0", gamma0, 0), 2 * real("ell", ell)))
