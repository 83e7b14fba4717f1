"""Appendix E: the tails of a thresholded Gaussian, exactly and as the paper bounds them.

X is the whitened coordinate along the normal: N(0, 1) given X > ℓ with probability ``share``, and
given X ≤ ℓ otherwise. A *scale* K stands for the bound Pr[|X| > t] ≤ 2 exp(-t²/K²) for all t.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_ndtr

from theory._domain import Floats, floats, nonnegative, positive, probability, real, require

GAMMA0 = 1.22401
"""The least γ0 that Lemma E.6 admits, rounded up: E[X | X > ℓ] where that equals 2ℓ. Our own."""


def mass(lower: ArrayLike, upper: ArrayLike, share: ArrayLike, ell: ArrayLike) -> Floats:
    """Pr[lower < X ≤ upper], exactly, and without cancellation in either tail. Our own."""
    lower, upper = real("lower", lower), real("upper", upper)
    require("upper", upper, lower <= upper, "at least lower")
    return _mass(lower, upper, share, ell)


def tail(t: ArrayLike, share: ArrayLike, ell: ArrayLike, centre: ArrayLike = 0.0) -> Floats:
    """Pr[|X - centre| > t], exactly: what Lemmas E.3 to E.5 bound. Our own."""
    t, centre, far = nonnegative("t", t), real("centre", centre), floats(np.inf)
    return floats(_mass(-far, centre - t, share, ell) + _mass(centre + t, far, share, ell))


def gaussian_tail_bounds(t: ArrayLike) -> tuple[Floats, Floats]:
    """(1/t - 1/t³) φ(t) ≤ 1 - Φ(t) ≤ φ(t)/t for t > 0. Proposition E.2, reconstructed."""
    t = positive("t", t)
    upper = np.exp(-(t**2) / 2) / np.sqrt(2 * np.pi) / t
    return floats((1 - t**-2) * upper), floats(upper)


def one_sided_scale(ell: ArrayLike) -> Floats:
    """The scale of X given X > ℓ: √2 for ℓ ≤ 0, √20 up to ℓ = 2, and ℓ √10 beyond.

    Lemmas E.3 and E.4, reconstructed from their proofs.
    """
    ell = real("ell", ell)
    return floats(np.sqrt(np.select([ell <= 0, ell <= 2], [2, 20], 10 * ell**2)))


def row_scale(ell: ArrayLike) -> Floats:
    """K1 = max(√20, |ℓ| √10), the scale of X for any share. Lemma E.5, as printed."""
    return floats(np.maximum(np.sqrt(20), np.abs(real("ell", ell)) * np.sqrt(10)))


def mean_bound(ell: ArrayLike, gamma0: ArrayLike = GAMMA0) -> Floats:
    """γ_ℓ = max(γ0, 2|ℓ|) ≥ |E X|. Lemma E.6 as corrected (erratum F8)."""
    return floats(np.maximum(nonnegative("gamma0", gamma0), 2 * np.abs(real("ell", ell))))


def centred_scale(ell: ArrayLike, gamma0: ArrayLike = GAMMA0) -> Floats:
    """K2 = max(2 K1, √2 γ_ℓ), the scale of X - E X. After Lemma E.6, as printed."""
    return floats(np.maximum(2 * row_scale(ell), np.sqrt(2) * mean_bound(ell, gamma0)))


def difference_scale(ell: ArrayLike) -> Floats:
    """4 K1, the scale of the difference of two rows. Appendix E.2; the prefactor 2 is our guess."""
    return floats(4 * row_scale(ell))


def hoeffding_scale(total: ArrayLike, constant: float = 0.25) -> Floats:
    """√(Σ ‖X_i‖²_ψ2/c), the scale of a sum of independent centred terms, given that ``total``.

    Theorem E.7, reconstructed. The paper leaves c open. Since E exp(λX) ≤ exp(λ² ‖X‖²_ψ2) for a
    centred X, Chernoff's method gives c = 1/4.
    """
    return floats(np.sqrt(nonnegative("total", total) / constant))


def _mass(lower: Floats, upper: Floats, share: ArrayLike, ell: ArrayLike) -> Floats:
    p, ell = probability("share", share), real("ell", ell)
    return floats(p * _above(lower, upper, ell) + (1 - p) * _above(-upper, -lower, -ell))


def _above(lower: Floats, upper: Floats, ell: Floats) -> Floats:
    """Pr[lower < g ≤ upper | g > ℓ] for a standard normal g."""
    start, stop = log_ndtr(-np.maximum(lower, ell)), log_ndtr(-np.maximum(upper, ell))
    return floats(np.exp(start - log_ndtr(-ell)) * (0.0 - np.expm1(stop - start)))
