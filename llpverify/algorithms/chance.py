"""Whether a halfspace explains the counts of its training bags better than chance would."""

import numpy as np
from scipy.special import chdtri

from llpverify.algorithms.contract import Diagnosis
from llpverify.problems import Bags, Halfspace

NO_SIGNAL = Diagnosis(
    "undetermined",
    "this algorithm finds no signal in the bags that chance could not explain, so the classifier "
    "may be a guess: it needs more bags, or the counts do not follow a halfspace of these features",
)
UP_TO_FLIP = Diagnosis(
    "up_to_flip", "every bag is balanced (k = q/2), so the labels may all be the wrong way round"
)
SIGNAL = Diagnosis(
    "unchecked", "the training bags carry signal, but this algorithm does not estimate its error"
)


def diagnose(bags: Bags, *, has_signal: bool) -> Diagnosis:
    """Never "determined": a test on the training bags can show signal, but not bound the error."""
    if not has_signal:
        return NO_SIGNAL
    return UP_TO_FLIP if (2 * bags.counts == bags.sizes).all() else SIGNAL


def diagnose_search(bags: Bags, halfspace: Halfspace) -> Diagnosis:
    """For a halfspace picked to fit these bags: d free weights buy about χ²_d of squared lead."""
    needed = np.sqrt(chdtri(len(halfspace.normal), 0.01))
    return diagnose(bags, has_signal=lead_over_chance(bags, halfspace) > needed)


def count_error(bags: Bags, halfspace: Halfspace) -> float:
    """The squared errors of the counts, each divided by the size of its bag."""
    errors = bags.sums(halfspace.labels(bags.rows)) - bags.counts
    return float(np.sum(errors**2 / bags.sizes))


def lead_over_chance(bags: Bags, halfspace: Halfspace) -> float:
    """By how many standard deviations its ``count_error`` is below that of labels given at random.

    Chance is the better of two rates of positives: the halfspace's own, and the true one.
    """
    rates = np.array([[halfspace.labels(bags.rows).mean()], [bags.counts.sum() / len(bags.rows)]])
    bias, noise = rates * bags.sizes - bags.counts, rates * (1 - rates) * bags.sizes
    means = np.sum((noise + bias**2) / bags.sizes, axis=1)
    # The variance of (B - k)², from the first four moments of a binomial B.
    variances = noise * (2 * noise + (2 * bias + 1 - 2 * rates) ** 2 - 2 * rates * (1 - rates))
    spread = np.sqrt(np.sum(variances / bags.sizes**2, axis=1)).max()
    return float((means.min() - count_error(bags, halfspace)) / max(spread, np.finfo(float).eps))
