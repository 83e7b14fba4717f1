"""Algorithm 3 on bags of any types."""

import numpy as np
from numpy.random import Generator
from scipy.special import chdtri

from llpverify.algorithms.paper.mean import learn_mean
from llpverify.algorithms.paper.mixed.plane import NO_SIGNAL, Learned, lead_over_chance, place
from llpverify.algorithms.paper.mixed.strata import commonest_type
from llpverify.problems import Bags, Halfspace
from llpverify.problems.arrays import Floats

NOT_STANDARD = (
    "Algorithm 3 assumes rows from N(0, I). These are not, so their mean need not point along the "
    "normal; SpectralClassifier and LLPClassifier take any mean and covariance"
)


def learn_mixed_mean(
    bags: Bags, rng: Generator, *, fit_intercept: bool, pooled: bool = True
) -> Learned:
    """Each type of bag has the mean η(q, k) r*, so weigh every row by its own bag's η.

    The plain mean would cancel between bags with few and with many positives. With an offset the
    means still lie along r*. As printed (``pooled=False``) only the commonest type is used.
    """
    etas = 2 * bags.counts / bags.sizes - 1
    weights = np.repeat(etas, bags.sizes)
    total = weights @ bags.rows
    if not total.any():
        raise ValueError(
            "the bags carry no signal for Algorithm 3: their mean is zero, as it is for every "
            "normal if all are balanced (k = q/2). Use SpectralClassifier or LLPClassifier"
        )
    normal = total / np.hypot.reduce(total, initial=0.0)
    method = "every type of bag, each weighed by its η (Remark 1.1)"
    if not pooled:
        array, k, method = commonest_type(bags.select(etas != 0))
        normal = learn_mean(array, k, rng, pooled=False)
    halfspace = place(bags, normal, fit_intercept=True) if fit_intercept else Halfspace(normal)
    return Learned(halfspace, f"Algorithm 3 on {method}", _doubt(bags, halfspace, weights))


def _doubt(bags: Bags, halfspace: Halfspace, weights: Floats) -> str | None:
    """Under N(0, I) the normal is an eigenvector of the second moments, up to χ² noise.

    A tangent below 0.1 between the two would cost at most 3% of accuracy, and passes.
    """
    normal, (n, d) = halfspace.normal, bags.rows.shape
    along = bags.rows @ normal
    values = along / np.abs(along).max()
    across = values @ bags.rows / (values @ along) - normal
    if across @ across > max(0.1**2, chdtri(d, 1e-6) / n):
        return NOT_STANDARD
    stands_out = (weights @ values) ** 2 > chdtri(d, 0.01) * (weights @ weights) * values.var()
    return None if stands_out and lead_over_chance(bags, halfspace) > 0 else NO_SIGNAL
