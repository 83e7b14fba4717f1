"""Did a learner get worse? Paired intervals for two versions that saw the same data sets."""

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

from llpverify.arrays import Floats, finite
from llpverify.errors import InputError

type Verdict = Literal["same", "worse", "better", "undecided"]

MARGIN, TIME_MARGIN = 0.1, 0.5
"""The rises in a loss and in time that the data must rule out."""

LEVEL = 0.025
"""The chance that a true change lies beyond one end of its interval."""

LEAST_DEVIATION = 0.02
"""Errors on a small test set are whole numbers, so a few pairs can agree by chance."""


class Change(NamedTuple):
    """A relative change with its interval: 0.1 is 10% more. ``deviation`` is that of one pair."""

    estimate: float
    low: float
    high: float
    pairs: int
    deviation: float

    def verdict(self, margin: float) -> Verdict:
        """Only data that rule out a rise of ``margin`` give "same" or "better"."""
        if self.high < margin:
            return "better" if self.high < 0 and 1 + self.low <= 1 / (1 + margin) else "same"
        return "worse" if self.low > 0 else "undecided"

    def pairs_needed(self, margin: float) -> int:
        """About how many such pairs show 99 times in 100 that an unchanged learner is the same."""
        errors = float(ndtri(1 - LEVEL) + ndtri(0.99))
        return math.ceil((errors * self.deviation / math.log1p(margin)) ** 2) + 2  # 2 for the t.

    def __str__(self) -> str:
        estimate, low, high = (f"{x:+z.1%}" if x < 1 else f"{x:+,.0%}" for x in self[:3])
        return f"{estimate} ({low} to {high})" if self.pairs > 1 else estimate


def paired_change(before: ArrayLike, after: ArrayLike, level: float = LEVEL) -> Change:
    """The change in the mean of a loss, from its values on the same independent data sets.

    The interval is the delta method's for the logarithm of the ratio. Where one version has no
    loss at all, the other's counts as twice as large.

    >>> before = np.random.default_rng(0).uniform(0.01, 0.05, 40)
    >>> [paired_change(before, factor * before).verdict(0.1) for factor in (0.5, 1.05, 1.11)]
    ['better', 'same', 'worse']
    """
    old, new = _pairs(before, after)
    if not (old.any() and new.any()):
        shift = (old + new).mean() or 1.0
        old, new = old + shift, new + shift
    logs = math.log(new.mean() / old.mean()) + new / new.mean() - old / old.mean()
    return _from_logarithms(logs, level)


def time_change(before: ArrayLike, after: ArrayLike, level: float = LEVEL) -> Change:
    """The change in the geometric mean of positive values, such as times."""
    return _from_logarithms(np.log(np.divide(*_pairs(after, before))), level)


def _pairs(before: ArrayLike, after: ArrayLike) -> tuple[Floats, Floats]:
    old, new = finite("before", before), finite("after", after)
    if old.ndim != 1 or old.shape != new.shape or not len(old) or min(old.min(), new.min()) < 0:
        raise InputError("a paired test needs as many values of each version, none negative")
    return old, new


def _from_logarithms(logs: Floats, level: float) -> Change:
    n = len(logs)
    deviation = math.hypot(logs.std(ddof=1) if n > 1 else 0, LEAST_DEVIATION)
    reach = -stdtrit(n - 1, level) * deviation / math.sqrt(n) if n > 1 else math.inf
    with np.errstate(over="ignore"):
        estimate, low, high = np.expm1(logs.mean() + np.array([0, -reach, reach])).tolist()
    return Change(estimate, low, high, n, deviation)
