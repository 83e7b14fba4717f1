"""From a direction to a halfspace on bags of any types, and how well it explains their counts."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from llpverify.problems import Bags, Halfspace
from llpverify.problems.arrays import Floats

NO_SIGNAL = (
    "this algorithm finds no signal in the bags that chance could not explain, so the classifier "
    "may be a guess: it needs more bags, or the counts do not follow a halfspace of these features"
)


class Learned(NamedTuple):
    """``method`` says what was used, and ``doubt`` gives any cause not to trust the result."""

    halfspace: Halfspace
    method: str
    doubt: str | None


def place(bags: Bags, direction: Floats, *, fit_intercept: bool) -> Halfspace:
    """The sign with the closer counts, and the offset that gives the right number of positives.

    Algorithm 4's own search counts the bags that are exactly right, and large bags seldom are.
    """
    offsets = [0.0, 0.0]
    if fit_intercept:
        values, n = bags.rows @ direction, len(bags.rows)
        positives = int(np.clip(np.rint(bags.counts.sum()), 1, n - 1))
        ranks = np.array([[n - positives - 1, n - positives], [positives - 1, positives]])
        offsets = (np.partition(values, ranks.ravel())[ranks].mean(axis=1) * [-1, 1]).tolist()
    return min(map(Halfspace, (direction, -direction), offsets), key=partial(miss, bags))


def miss(bags: Bags, halfspace: Halfspace) -> float:
    """The squared errors of the counts, each divided by the size of its bag."""
    errors = bags.sums(halfspace.labels(bags.rows)) - bags.counts
    return float(np.sum(errors**2 / bags.sizes))


def lead_over_chance(bags: Bags, halfspace: Halfspace) -> float:
    """By how many standard deviations its ``miss`` is below that of labels given at random.

    Chance is the better of two rates of positives: the halfspace's own, and the true one.
    """
    rates = np.array([[halfspace.labels(bags.rows).mean()], [bags.counts.sum() / len(bags.rows)]])
    bias, noise = rates * bags.sizes - bags.counts, rates * (1 - rates) * bags.sizes
    means = np.sum((noise + bias**2) / bags.sizes, axis=1)
    # The variance of (B - k)², from the first four moments of a binomial B.
    variances = noise * (2 * noise + (2 * bias + 1 - 2 * rates) ** 2 - 2 * rates * (1 - rates))
    spread = np.sqrt(np.sum(variances / bags.sizes**2, axis=1)).max()
    return float((means.min() - miss(bags, halfspace)) / max(spread, np.finfo(float).eps))


def doubt_of_search(bags: Bags, halfspace: Halfspace) -> str | None:
    """For a halfspace picked to fit these bags: d free weights buy about χ²_d of squared lead."""
    needed = np.sqrt(chdtri(len(halfspace.normal), 0.01))
    return None if lead_over_chance(bags, halfspace) > needed else NO_SIGNAL
