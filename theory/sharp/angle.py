"""The law of the whitened angle α between the learned normal and the true one.

Whiten, and call g the coordinate along the normal. The other d - 1 coordinates are standard normal
whatever the labels are, and first-order perturbation gives tan² α = scale χ²_(d-1)/signal.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, ndtr

from theory._domain import Floats, floats
from theory.constants import eta, kappa2, row_variance, within_class_variance


class AngleLaw(NamedTuple):
    """tan² α = scale χ²_(d-1)/χ²_freedom. With many bags ``freedom`` is about ``signal``."""

    scale: Floats
    signal: Floats
    freedom: Floats

    def quantile(self, d: float, z: Floats) -> Floats:
        """The angle that is exceeded with probability 1 - Φ(z)."""
        across, along = (d - 1) / 2, self.freedom / 2
        sine, cosine = betaincinv(across, along, ndtr(z)), betaincinv(along, across, ndtr(-z))
        return floats(np.arctan2(np.sqrt(self.scale * sine), np.sqrt(cosine)))


def pooled_spectral(m: Floats, d: Floats, q: Floats, k: Floats, ell: Floats) -> AngleLaw:
    """Pooled Algorithms 2 and 4, which minimise scatter between bags over scatter within them.

    Along the normal these are v, the variance within a class, and w = v + q κ2/2. They have
    m - 1 and m (q - 1) degrees of freedom, and their errors are uncorrelated.
    """
    v = within_class_variance(k / q, ell)
    w = v + q * kappa2(q, k, ell) / 2
    between, within = 1 / (m - 1), (v / w) ** 2 / (m * (q - 1))
    return _eigenvector(d, 1 - v / w, v * between + w * within, between + within)


def printed_spectral(m: Floats, d: Floats, q: Floats, k: Floats, ell: Floats) -> AngleLaw:
    """Algorithms 2 and 4 as printed: the noise is in z zᵀ - ρ x xᵀ, for a pair z and a row x.

    The terms in 1/q are there because x is one of the pair with probability 2/q.
    """
    of_row = row_variance(k / q, ell)
    gap = kappa2(q, k, ell) / of_row
    rho = 2 + gap
    mixed, across = rho * of_row * (2 + rho - 2 * rho / q), 4 + rho**2 - 4 * rho / q
    return _eigenvector(d, gap, mixed / m, across / m)


def mean_direction(rows: Floats, q: Floats, k: Floats) -> AngleLaw:
    """Algorithm 3: the mean of ``rows`` rows is η along the normal and N(0, 1/rows) across it."""
    signal = rows * eta(q, k) ** 2
    return AngleLaw(floats(1), signal, signal)


def _eigenvector(d: Floats, gap: Floats, mixed: Floats, across: Floats) -> AngleLaw:
    """An eigenvector ``gap`` away from d - 1 others, in a matrix with noisy entries.

    Entries that join it to the others have variance ``mixed``, and entries among the others
    ``across``. Each of the others uses up one unit of signal, exactly as in least squares; with
    none left, the direction is uniform.
    """
    signal = gap**2 / across
    return AngleLaw(mixed / across, signal, np.maximum(signal - (d - 1), 1))
