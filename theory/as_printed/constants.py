"""Definition C.3 as Appendix C.1 uses it (erratum F4)."""

import numpy as np
from numpy.typing import ArrayLike

from theory._domain import Floats, floats
from theory.constants import kappa1, kappa2


def kappa3(q: ArrayLike, k: ArrayLike, ell: ArrayLike = 0.0) -> Floats:
    """κ2/((1 - κ1)(1 - max(0, κ1))). Definition C.3, reconstructed from its ρ(r*); erratum F4."""
    loss = kappa1(q, k, ell)
    return floats(kappa2(q, k, ell) / ((1 - loss) * (1 - np.maximum(0, loss))))
