"""Did a learner get worse? A paired test of two versions that saw the same data sets."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from llpverify.problems.arrays import finite

LEAST_CHANGE = 0.02
"""A smaller rise is never called worse, however surely it is measured."""

_CHANGE_OF_INTEREST = 0.1


class PairedChange(NamedTuple):
    """How a loss changed, as a share of its size: 0.1 is about 10% more.

    Attributes
    ----------
    mean : float
        The estimate.
    error : float
        Its standard error.
    pairs : int
        The number of data sets behind it.
    """

    mean: float
    error: float
    pairs: int

    def is_worse(self, level: float) -> bool:
        """One-sided t test: if nothing changed, this is true with a chance of at most ``level``."""
        return self.mean > self._threshold(level)

    def detectable(self, level: float) -> float:
        """The smallest rise that ``is_worse`` would catch nine times in ten."""
        return self._threshold(level) + float(stats.t.isf(0.1, self.pairs - 1)) * self.error

    def _threshold(self, level: float) -> float:
        return max(LEAST_CHANGE, float(stats.t.isf(level, self.pairs - 1)) * self.error)


def paired_change(
    before: ArrayLike, after: ArrayLike, cells: ArrayLike | None = None
) -> PairedChange:
    """Estimate the relative change in a loss from its values on the same data sets.

    Parameters
    ----------
    before, after : array-like of shape (n,)
        A loss that is never negative, such as the error, for each of n >= 2 data sets.
    cells : array-like of shape (n,), optional
        A label for each data set's setting, where losses differ in size between settings.

    Returns
    -------
    PairedChange

    Notes
    -----
    Each difference is divided by its cell's mean loss over both versions. Cells are then weighted
    by precision, so that one in which the learner is erratic does not hide a change in the rest.
    Neither step depends on which version is which. So if the two differ only in their random
    numbers, the weighted differences are symmetric about 0, as the t test needs.

    Examples
    --------
    >>> before = np.random.default_rng(0).uniform(0.01, 0.05, 40)
    >>> paired_change(before, 1.1 * before).is_worse(level=0.001)
    True
    """
    old, new = finite("before", before), finite("after", after)
    if old.ndim != 1 or old.shape != new.shape or len(old) < 2 or min(old.min(), new.min()) < 0:
        raise ValueError("a paired test needs two or more losses of each version, none negative")
    cell = np.unique(np.zeros(len(old)) if cells is None else cells, return_inverse=True)[1]
    size = (np.bincount(cell, (old + new) / 2) / np.bincount(cell))[cell]
    change = np.divide(new - old, size, out=np.zeros_like(size), where=size > 0)
    square = (np.bincount(cell, change**2) / np.bincount(cell))[cell]
    weights = 1 / (square + _CHANGE_OF_INTEREST**2)
    weighted = change * weights / weights.mean()
    # Errors on a small test set are whole numbers, so a few differences can agree by chance.
    spread = np.hypot(weighted.std(ddof=1), LEAST_CHANGE)
    return PairedChange(float(weighted.mean()), float(spread / np.sqrt(len(old))), len(old))
