"""Halfspaces as they look after whitening."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import owens_t

from theory._domain import Floats, cholesky, floats, real, require, vector


def ell(mean: ArrayLike, cov: ArrayLike, normal: ArrayLike, offset: ArrayLike) -> Floats:
    """ℓ = -(c + rᵀμ)/|Σ^(1/2) r|, so that Pr[f = 1] = 1 - Φ(ℓ). Theorem 1.5, as printed.

    >>> print(ell([0, 0], [[4, 0], [0, 1]], normal=[1, 0], offset=-3).round(4))
    1.5
    """
    root = cholesky(cov)
    spread = _whitened("normal", normal, root)[1]
    centre = np.vecdot(floats(normal), vector("mean", mean, root.shape[-1]))
    return floats(-(real("offset", offset) + centre) / spread)


def whitened_angle(cov: ArrayLike, normal: ArrayLike, other: ArrayLike) -> Floats:
    """The angle between Σ^(1/2) r and Σ^(1/2) r', accurate also when it is tiny. Our own."""
    root = cholesky(cov)
    u, v = _whitened("normal", normal, root)[0], _whitened("other", other, root)[0]
    return floats(2 * np.arctan2(np.linalg.norm(u - v, axis=-1), np.linalg.norm(u + v, axis=-1)))


def gamma(cov: ArrayLike, normal: ArrayLike, other: ArrayLike) -> Floats:
    """γ = ⟨Γr, Γr'⟩/(|Γr| |Γr'|) with Γ = Σ^(1/2). Proof of Lemma 4.4, as printed."""
    return floats(np.cos(whitened_angle(cov, normal, other)))


def disagreement(
    mean: ArrayLike,
    cov: ArrayLike,
    normal: ArrayLike,
    offset: ArrayLike,
    other_normal: ArrayLike,
    other_offset: ArrayLike,
) -> Floats:
    """Pr[pos(rᵀx + c) ≠ pos(r'ᵀx + c')] for x ~ N(mean, cov), exactly.

    This is the error that Lemma 2.3 bounds; see ``whitened_disagreement``. Our own.

    >>> print(disagreement([0, 0], [[1, 0], [0, 1]], [1, 0], 0, [1, 1], 0).round(4))
    0.25
    """
    _whitened("other_normal", other_normal, cholesky(cov))  # So that a fault gets its own name.
    real("other_offset", other_offset)
    return whitened_disagreement(
        whitened_angle(cov, normal, other_normal),
        ell(mean, cov, normal, offset),
        ell(mean, cov, other_normal, other_offset),
    )


def whitened_disagreement(angle: ArrayLike, ell: ArrayLike, other_ell: ArrayLike) -> Floats:
    """The chance under N(0, I) that two planes at this angle and these distances disagree.

    With Owen's T and a(h, k) = (k - h cos α)/(h sin α), it is 2 T(ℓ, a(ℓ, ℓ')) + 2 T(ℓ', a(ℓ', ℓ)),
    plus 1 if ℓ and ℓ' differ in sign. At ℓ = ℓ' = 0 that is α/π. Not in the paper.

    The rounding error is about 1e-16 times the larger of the two tail masses, so the result has
    nine digits unless the planes are within 1e-6 of each other.
    """
    angle = np.abs(real("angle", angle, 0, np.pi))
    h, k = real("ell", ell) + 0.0, real("other_ell", other_ell) + 0.0  # No negative zero.

    def wedge(h: Floats, k: Floats) -> Floats:
        with np.errstate(all="ignore"):
            apart = np.where(h == k, 0, (k - h) / h / np.sin(angle))
        return floats(2 * owens_t(h, apart + np.tan(angle / 2)))

    return floats(np.clip(wedge(h, k) + wedge(k, h) + ((h < 0) != (k < 0)), 0, 1))


def _whitened(name: str, normal: ArrayLike, root: Floats) -> tuple[Floats, Floats]:
    """The direction and the length of a normal in coordinates where the Gaussian is standard."""
    image = (vector(name, normal, root.shape[-1])[..., None, :] @ root)[..., 0, :]
    length = np.hypot.reduce(image, axis=-1, initial=0.0)
    require(name, length, length > 0, "of positive length")
    return image / length[..., None], length
