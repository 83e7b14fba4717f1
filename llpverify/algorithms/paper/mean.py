"""Algorithm 3: the normal from the mean, for N(0, I) and unbalanced bags (Theorem 1.3)."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from llpverify.algorithms.paper.moments import one_row_each
from llpverify.problems.arrays import Floats, bag_array, finite, positives


def learn_mean(bags: ArrayLike, k: int, rng: Generator, *, pooled: bool = True) -> Floats:
    """Algorithm 3 on bags of shape (m, q, d): the unit normal sign(η) μ̂_B / |μ̂_B|."""
    bags = bag_array(bags)
    _, q, d = bags.shape
    k = positives(k, q)
    if 2 * k == q:
        raise ValueError(
            f"Algorithm 3 cannot use balanced bags (k = q/2 = {k}): their mean is zero "
            "whatever the normal is. Use Algorithm 2, learn_centered"
        )
    rows = bags.reshape(-1, d) if pooled else one_row_each(finite("bags", bags), rng)
    with np.errstate(invalid="ignore"):
        mu_B = np.full(len(rows), 1 / len(rows)) @ rows
    if not np.isfinite(mu_B).all():
        finite("bags", bags)
    if not mu_B.any():
        raise ValueError("the mean of the bags is zero, so it points in no direction")
    normal: Floats = np.sign(2 * k - q) * mu_B / np.hypot.reduce(mu_B, initial=0.0)
    return normal
