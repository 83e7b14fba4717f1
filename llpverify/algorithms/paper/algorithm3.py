"""Algorithm 3: the normal from the mean, for N(0, I) and unbalanced bags (Theorem 1.3)."""

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.paper.algorithm1 import one_row_each
from llpverify.algorithms.paper.stream import BagStream
from llpverify.errors import InputError
from llpverify.problems import Halfspace
from llpverify.problems.arrays import Floats, finite

BALANCED = (
    "the bags carry no signal for Algorithm 3: all are balanced (k = q/2), so their mean is zero "
    "whatever the normal is. Use Algorithm 2 (learn_centered, SpectralClassifier) or LLPClassifier"
)


def algorithm3(bags: BagStream, rng: Generator, *, pooled: bool = True) -> Halfspace:
    """The unit normal sign(η) μ̂_B / |μ̂_B|, where η has the sign of 2k - q."""
    m, q, d = bags.shape
    if 2 * bags.k == q:
        raise InputError(BALANCED)
    mu_B = np.zeros(d)
    for batch in bags.batches():
        rows = batch.reshape(-1, d) if pooled else one_row_each(finite("bags", batch), rng)
        with np.errstate(invalid="ignore"):
            mu_B += np.full(len(rows), 1 / (m * q if pooled else m)) @ rows
        if not np.isfinite(mu_B).all():
            finite("bags", batch)
    return Halfspace(direction(mu_B if 2 * bags.k > q else -mu_B))


def direction(mean: Floats) -> Floats:
    """The mean at unit length."""
    length = float(np.hypot.reduce(mean, initial=0.0))
    if length == 0:
        raise InputError("the mean of the bags is zero, so it points in no direction")
    return mean / length
