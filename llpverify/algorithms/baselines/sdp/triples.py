"""The exact 3 × 3 reduction of a mixed triple X, and how to check it.

Its linear constraints see R only through G = X R Xᵀ, and Rⱼₖ only through Hᵢ = G - X Rⱼₖ Xᵀ. So the
bag is feasible exactly if it has a *witness*: three 3 × 3 matrices with Hᵢ ⪰ 0 and Hⱼ + Hₖ ⪯ G,
which make (G - Hₖ)[i, j] |xⱼ| + (G - Hⱼ)[i, k] |xₖ| negative for each i. The rows here have unit
length, and |x| is the length that they had. The witnesses of t bags have shape (t, 3, 3, 3).
"""

from itertools import product

import numpy as np

from llpverify.arrays import Floats

I, J, K = np.array([[0, 1, 2], [1, 2, 0], [2, 0, 1]])  # noqa: E741
"""Each row i of a triple, and the other two."""

_TINY = np.finfo(float).tiny ** 0.25
_SHARES = np.array(list(product([0.0, 1.0, 2.0], repeat=3))[1:])


def weights(lengths: Floats) -> Floats:
    """``weights[:, i] @ (G - H)[j, k]`` is row i's constraint, scaled to be an average."""
    table = np.zeros((len(lengths), 3, 3))
    table[:, I, K], table[:, I, J] = lengths[:, J], lengths[:, K]
    return np.asarray(table / table.sum(axis=2, keepdims=True))


def margins(G: Floats, H: Floats, lengths: Floats) -> Floats:
    """By how much the witnesses meet the tightest linear constraint of each bag."""
    return _least_margin(H[:, None, I, J, K] - G[:, None, J, K], lengths)[:, 0]


def guess_witnesses(G: Floats, lengths: Floats) -> Floats:
    """Matrices that meet the orderings, and very often the linear constraints, without a solver.

    With G = B Bᵀ, the largest Hᵢ[j, k] comes from Hᵢ = B v vᵀ Bᵀ, where v bisects the rows j and k
    of B. Take the best of a few mixtures of those three, each as large as Hⱼ + Hₖ ⪯ G permits.
    """
    halves = np.eye(3)[J] + np.eye(3)[K]
    u = halves / np.sqrt(G[:, None, I, I].clip(_TINY))
    squares = np.vecdot(u @ G, u)
    # Opposite rows have no bisector. Padding the divisor keeps rounding from making one up.
    u /= np.sqrt(squares.clip(0) + 1e-6)[..., None]
    Bv = u @ G
    cosines = np.vecdot(Bv[:, J], u[:, K])[:, None]
    a, b = _SHARES[:, J], _SHARES[:, K]
    top_eigenvalues = (a + b) / 2 + np.sqrt((a - b) ** 2 / 4 + a * b * cosines**2)
    shares = _SHARES / top_eigenvalues.max(axis=2, keepdims=True)
    gains = shares * (Bv[:, I, J] * Bv[:, I, K])[:, None] - G[:, None, J, K]
    best = shares[np.arange(len(G)), _least_margin(gains, lengths).argmax(axis=1)]
    return np.asarray(best[..., None, None] * Bv[..., :, None] * Bv[..., None, :])


def mend_witnesses(G: Floats, H: Floats) -> Floats:
    """Shrink a solver's matrices until the orderings hold to rounding, and not to its tolerance.

    If Hⱼ + Hₖ ⪯ G + δI, then C = G^½ (G + δI)^-½ gives C Hⱼ C + C Hₖ C ⪯ G.
    """
    root = psd_root(H)
    H = root @ root.mT
    excess = np.linalg.eigvalsh(H[:, J] + H[:, K] - G[:, None]).max(axis=(1, 2)).clip(_TINY)
    values, vectors = np.linalg.eigh(G)
    values = values.clip(0)
    C = (vectors * np.sqrt(values / (values + excess[:, None]))[:, None]) @ vectors.mT
    return np.asarray(C[:, None] @ H @ C[:, None])


def psd_root(matrices: Floats) -> Floats:
    """B with B Bᵀ the nearest positive semidefinite matrix: negative eigenvalues are clipped."""
    values, vectors = np.linalg.eigh(matrices)
    return np.asarray((vectors * np.sqrt(values.clip(0))[..., None, :]) @ vectors.mT)


def _least_margin(gains: Floats, lengths: Floats) -> Floats:
    return np.asarray((gains @ weights(lengths).mT).min(axis=2))
