"""Algorithm 2: a halfspace through the origin (Theorem 1.4)."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from llpverify.algorithms.paper.spectral import spectral_normal
from llpverify.problems import Bags, Halfspace
from llpverify.problems.arrays import Floats, bag_array, positives


def learn_centered(bags: ArrayLike, k: int, rng: Generator, *, pooled: bool = True) -> Floats:
    """Algorithm 2 (reconstructed) on bags of shape (m, q, d); returns the unit normal.

    Balanced bags fit both signs, and either is returned. The bags that give the moments also
    choose the sign, which the uniform bound of Theorem D.1 permits.
    """
    bags = bag_array(bags)
    q = bags.shape[1]
    k = positives(k, q)
    normal = spectral_normal(bags, rng, pooled=pooled)
    return normal if 2 * k == q else better_sign(Bags.from_array(bags, k), normal)


def better_sign(bags: Bags, normal: Floats) -> Floats:
    """Whichever of ±normal satisfies more bags; on a tie, the one with the closer counts."""
    counts = bags.sums(Halfspace(normal).labels(bags.rows))

    def loss(predicted: Floats) -> tuple[int, float]:
        miss = np.abs(predicted - bags.counts)
        return int(np.count_nonzero(miss > 0.5)), float(miss.sum())

    return normal if loss(counts) <= loss(bags.sizes - counts) else -normal
