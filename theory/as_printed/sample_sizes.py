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
    """(d/ε²) log(d/δ), whatever the bags are. Lemma A.1 and Theorem 1.3; erratum F2."""
    return sample_sizes.lemma_e_8(epsilon, delta, d)


def lemma_3_1(epsilon: ArrayLike, delta: ArrayLike, d: ArrayLike, ell: ArrayLike) -> Floats:
    """(d/ε²) ℓ² log(d/δ) for any ε > 0. Erratum F3.

    Lemmas E.8 to E.12 have the same powers of ℓ and ε.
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
    """Theorem 1.5 with (Φ(ℓ)(1 - Φ(ℓ)))⁻², as Appendix C has it, for the power -4. Gap P2."""
    size, ell = sample_sizes.theorem_1_5(epsilon, delta, d, q, condition, ell, shift), floats(ell)
    return floats(size * (ndtr(ell) * ndtr(-ell)) ** 2)
