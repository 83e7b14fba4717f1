"""Algorithm 4: any halfspace under any Gaussian (Theorem 1.5)."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from llpverify.algorithms.paper.offset import best_threshold
from llpverify.algorithms.paper.spectral import spectral_normal
from llpverify.problems import Halfspace
from llpverify.problems.arrays import Floats, bag_array, positives


def learn_general(bags: ArrayLike, k: int, rng: Generator, *, pooled: bool = True) -> Halfspace:
    """Algorithm 4 (reconstructed) on bags of shape (m, q, d); returns (unit normal, offset).

    Balanced bags fit a halfspace and its complement, and either is returned. The bags that give
    the moments also serve the offset search, which the uniform bound of Theorem D.1 permits.
    """
    bags = bag_array(bags)
    k = positives(k, bags.shape[1])
    return place_plane(bags, k, spectral_normal(bags, rng, pooled=pooled))


def place_plane(bags: Floats, k: int, normal: Floats) -> Halfspace:
    """Steps 4 and 5: the sign and the offset that satisfy the most bags.

    The offset is minus the threshold; the paper's text has the opposite sign (erratum F6).
    """
    m, q, d = bags.shape
    ranked = np.sort((bags.reshape(-1, d) @ normal).reshape(m, q), axis=1)
    forward = best_threshold(ranked[:, q - k - 1], ranked[:, q - k])
    backward = best_threshold(-ranked[:, k], -ranked[:, k - 1])
    # The width breaks a tie, so that the eigenvector's arbitrary sign does not.
    if (forward.satisfied, forward.width) >= (backward.satisfied, backward.width):
        return Halfspace(normal, -forward.value)
    return Halfspace(-normal, -backward.value)
