"""Sample sizes as printed, where we correct them, with hidden constants set to 1.

The corrected ones have the same names in ``theory.sample_sizes``.
"""

from numpy.typing import ArrayLike
from scipy.special import ndtr

from theory import sample_sizes
from theory._domain import (
    Floats,
    floats,
    positive,
    real,
)


def lemma_a_1(epsilon: ArrayLike, delta: ArrayLike, d: ArrayLike) -> Floats:
    """(d/ε²) log(d/δ), whatever the bags are. Lemma A.1 and Theorem 1.3; erratum F2.

    Parameters
    ----------
    epsilon : array_like
        ε, the accuracy.
    delta : array_like
        δ, the chance of failure.
    d : array_like
        The number of features.

    Returns
    -------
    float or ndarray
        The number of bags, up to a constant.

    Examples
    --------
    >>> print(f"{lemma_a_1(0.1, 0.05, d=10):.3g}")
    5.3e+03
    """
    return sample_sizes.lemma_e_8(epsilon, delta, d)


def lemma_3_1(epsilon: ArrayLike, delta: ArrayLike, d: ArrayLike, ell: ArrayLike) -> Floats:
    """(d/ε²) ℓ² log(d/δ) for any ε > 0. Erratum F3.

    Lemmas E.8 to E.12 have the same powers of ℓ and ε.

    Parameters
    ----------
    epsilon : array_like
        ε, the accuracy.
    delta : array_like
        δ, the chance of failure.
    d : array_like
        The number of features.
    ell : array_like
        ℓ, the distance from the mean to the plane in standard deviations.

    Returns
    -------
    float or ndarray
        The number of bags, up to a constant.

    Examples
    --------
    >>> print(f"{lemma_3_1(0.1, 0.05, d=10, ell=2):.3g}")
    2.12e+04
    """
    epsilon = positive("epsilon", epsilon)
    return floats(sample_sizes.lemma_e_8(1, delta, d) * (real("ell", ell) / epsilon) ** 2)


def theorem_1_5(
    epsilon: ArrayLike,
    delta: ArrayLike,
    d: ArrayLike,
    q: ArrayLike,
    condition: ArrayLike = 1.0,
    ell: ArrayLike = 0.0,
    shift: ArrayLike = 0.0,
) -> Floats:
    """Theorem 1.5 with (Φ(ℓ)(1 - Φ(ℓ)))⁻², as Appendix C has it, for the power -4. Gap P2.

    Parameters
    ----------
    epsilon : array_like
        ε, the accuracy.
    delta : array_like
        δ, the chance of failure.
    d : array_like
        The number of features.
    q : array_like
        The size of a bag, at least 2.
    condition : array_like, default 1
        λmax/λmin of the covariance Σ.
    ell : array_like, default 0
        ℓ, the distance from the mean to the plane in standard deviations.
    shift : array_like, default 0
        |μ|/√λmin.

    Returns
    -------
    float or ndarray
        The number of bags, up to a constant.

    Examples
    --------
    >>> print(f"{theorem_1_5(0.1, 0.05, d=10, q=3, ell=1):.3g}")
    1.95e+11
    """
    size, ell = sample_sizes.theorem_1_5(epsilon, delta, d, q, condition, ell, shift), floats(ell)
    return floats(size * (ndtr(ell) * ndtr(-ell)) ** 2)
