"""Algorithm 2: a halfspace through the origin (Theorem 1.4)."""

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.paper.spectral import spectral_normal
from llpverify.algorithms.paper.stream import OneType
from llpverify.arrays import Floats
from llpverify.problems import Halfspace


def algorithm2(bags: OneType, rng: Generator, *, pooled: bool = True) -> Halfspace:
    """Maximise ρ, and then choose the sign. The paper's box is reconstructed.

    Balanced bags fit both signs, and either is returned. The bags that give the moments also
    choose the sign, which the uniform bound of Theorem D.1 permits.
    """
    normal = spectral_normal(bags, rng, pooled=pooled)
    if 2 * bags.k == bags.shape[1]:
        return Halfspace(normal)
    return Halfspace(better_sign(bags.projections(normal), bags.k) * normal)


def better_sign(projections: Floats, k: int) -> int:
    """Whichever of ±1 satisfies more bags; on a tie, the one with the closer counts."""
    q = projections.shape[1]
    counts = (projections > 0) @ np.ones(q)

    def loss(positives: int) -> tuple[int, float]:
        return int(np.count_nonzero(counts != positives)), float(np.abs(counts - positives).sum())

    return 1 if loss(k) <= loss(q - k) else -1
