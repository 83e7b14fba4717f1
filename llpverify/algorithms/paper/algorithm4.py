"""Algorithm 4: any halfspace under any Gaussian (Theorem 1.5)."""

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.paper.offset import best_threshold
from llpverify.algorithms.paper.spectral import spectral_normal
from llpverify.algorithms.paper.stream import OneType
from llpverify.arrays import Floats
from llpverify.problems import Halfspace


def algorithm4(bags: OneType, rng: Generator, *, pooled: bool = True) -> Halfspace:
    """Maximise ρ, and then search for the sign and the offset. The paper's box is reconstructed.

    Balanced bags fit a halfspace and its complement, and either is returned. The bags that give
    the moments also serve the search, which the uniform bound of Theorem D.1 permits.
    """
    return place_plane(bags, spectral_normal(bags, rng, pooled=pooled))


def place_plane(bags: OneType, normal: Floats) -> Halfspace:
    """Steps 4 and 5: the sign and the offset that satisfy the most bags.

    The offset is minus the threshold; the paper's text has the opposite sign (erratum F6).
    """
    q, k = bags.shape[1], bags.k
    ranked = np.sort(bags.projections(normal), axis=1)
    forward = best_threshold(ranked[:, q - k - 1], ranked[:, q - k])
    # On balanced bags the other sign is the mirror image, and satisfies just as many.
    backward = forward if 2 * k == q else best_threshold(-ranked[:, k], -ranked[:, k - 1])
    # The width breaks a tie, so that the eigenvector's arbitrary sign does not.
    if (forward.satisfied, forward.width) >= (backward.satisfied, backward.width):
        return Halfspace(normal, -forward.value)
    return Halfspace(-normal, -backward.value)
