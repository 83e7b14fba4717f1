"""Algorithm 3: the normal from the mean, for N(0, I) and unbalanced bags (Theorem 1.3)."""

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.paper.stream import OneType
from llpverify.arrays import Floats
from llpverify.errors import InputError
from llpverify.problems import Halfspace

BALANCED = (
    "the bags carry no signal for Algorithm 3: all are balanced (k = q/2), so their mean is zero "
    "whatever the normal is. Use Algorithm 2 (learn_centered, SpectralClassifier) or LLPClassifier"
)


def algorithm3(bags: OneType, rng: Generator, *, pooled: bool = True) -> Halfspace:
    """The unit normal sign(η) μ̂_B / |μ̂_B|, where η has the sign of 2k - q."""
    q = bags.shape[1]
    if 2 * bags.k == q:
        raise InputError(BALANCED)
    mu_B = bags.mean(rng, pooled=pooled)
    return Halfspace(direction(mu_B if 2 * bags.k > q else -mu_B))


def direction(mean: Floats) -> Floats:
    """The mean at unit length."""
    length = float(np.hypot.reduce(mean, initial=0.0))
    if length == 0:
        raise InputError("the mean of the bags is zero, so it points in no direction")
    return mean / length
