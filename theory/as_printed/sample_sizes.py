"""Sample sizes that are WRONG as printed, with hidden constants set to 1.

The right ones have the same names in ``theory.sample_sizes``.
"""

from numpy.typing import ArrayLike

from theory import sample_sizes
from theory._domain import Floats, floats, real, require


def lemma_a_1(epsilon: ArrayLike, delta: ArrayLike, d: ArrayLike) -> Floats:
    """(d/ε²) log(d/δ), whatever the bags are. Lemma A.1 and Theorem 1.3; erratum F2."""
    return sample_sizes.lemma_e_8(epsilon, delta, d)


def lemma_3_1(epsilon: ArrayLike, delta: ArrayLike, d: ArrayLike, ell: ArrayLike) -> Floats:
    """(d/ε²) ℓ² log(d/δ) for any ε > 0. Lemmas 3.1 and E.8 to E.12; erratum F3."""
    epsilon = real("epsilon", epsilon)
    require("epsilon", epsilon, epsilon > 0, "above 0")
    return floats(sample_sizes.lemma_e_8(1, delta, d) * (real("ell", ell) / epsilon) ** 2)
