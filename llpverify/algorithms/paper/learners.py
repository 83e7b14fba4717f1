"""The way in to Algorithms 2 to 4, for bags of one type or several, in memory or in batches."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import chdtri

from llpverify.algorithms.chance import diagnose, lead_over_chance
from llpverify.algorithms.contract import Diagnosis, Learned
from llpverify.algorithms.paper.algorithm2 import algorithm2
from llpverify.algorithms.paper.algorithm3 import BALANCED, algorithm3, direction
from llpverify.algorithms.paper.algorithm4 import algorithm4
from llpverify.algorithms.paper.mixed_types import eta_weights, match_counts, spectral_on_all_types
from llpverify.algorithms.paper.strata import Strata, commonest_type, has_both_labels, types
from llpverify.algorithms.paper.stream import OneType
from llpverify.arrays import Floats
from llpverify.errors import InputError
from llpverify.problems import Bags, Halfspace

NOT_STANDARD = Diagnosis(
    "undetermined",
    "Algorithm 3 assumes rows from N(0, I). These are not, so their mean need not point along the "
    "normal; SpectralClassifier and LLPClassifier take any mean and covariance",
)


@dataclass(frozen=True)
class PaperDiagnosis(Diagnosis):
    """A diagnosis with the ``method``: which algorithm ran, and on which of the bags."""

    method: str = ""


def learn_spectral(
    bags: Bags | OneType, rng: Generator, *, fit_intercept: bool = True, pooled: bool = True
) -> Learned:
    """Algorithm 4 or, without an intercept, Algorithm 2.

    On one type of bag the result is exactly that of the paper's algorithm. If ``pooled`` is false,
    only the commonest type is used. Only ``Bags`` get a diagnosis.
    """
    number, algorithm = (4, algorithm4) if fit_intercept else (2, algorithm2)
    if not isinstance(bags, Bags):
        return Learned(algorithm(bags, rng, pooled=pooled))
    codes, usable = types(bags), has_both_labels(bags)
    if pooled and not (usable.all() and np.ptp(codes) == 0):
        halfspace, strata, method = spectral_on_all_types(bags, fit_intercept=fit_intercept)
    else:
        stream, method = commonest_type(bags)
        halfspace, strata = algorithm(stream, rng, pooled=pooled), Strata(bags, codes, usable)
    has_signal = strata.stands_out(halfspace.normal) and lead_over_chance(bags, halfspace) > 0
    found, method = diagnose(bags, has_signal=has_signal), f"Algorithm {number} on {method}"
    return Learned(halfspace, PaperDiagnosis(found.status, found.message, method))


def learn_mean(
    bags: Bags | OneType, rng: Generator, *, fit_intercept: bool = False, pooled: bool = True
) -> Learned:
    """Algorithm 3, for rows from N(0, I) and bags that are not all balanced.

    The rest is as in ``learn_spectral``. The paper has no intercept here; ``fit_intercept`` shifts
    the plane until it gives the right number of positives.
    """
    if not isinstance(bags, Bags):
        if fit_intercept:
            raise InputError("Algorithm 3 fits no intercept to a stream; use Algorithm 4")
        return Learned(algorithm3(bags, rng, pooled=pooled))
    weights = eta_weights(bags)
    if not weights.any():
        raise InputError(BALANCED)
    if pooled:
        halfspace = Halfspace(direction(weights @ bags.rows))
        method = "every type of bag, each weighed by its η (Remark 1.1)"
    else:
        stream, method = commonest_type(bags.select(weights[bags.starts] != 0))
        halfspace = algorithm3(stream, rng, pooled=False)
    if fit_intercept:
        halfspace = match_counts(bags, halfspace.normal, fit_intercept=True)
    found, method = _diagnose_mean(bags, halfspace, weights), f"Algorithm 3 on {method}"
    return Learned(halfspace, PaperDiagnosis(found.status, found.message, method))


def _diagnose_mean(bags: Bags, halfspace: Halfspace, weights: Floats) -> Diagnosis:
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
    return diagnose(bags, has_signal=stands_out and lead_over_chance(bags, halfspace) > 0)
