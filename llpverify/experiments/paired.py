"""Did a learner get worse? A paired test of two versions that saw the same data sets."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from llpverify.errors import InputError
from llpverify.problems.arrays import Floats, Ints, finite

LEAST_CHANGE = 0.02
"""A smaller rise is never called worse, however surely it is measured."""

_CHANGE_OF_INTEREST = 0.1


@dataclass(frozen=True, eq=False)
class PairedChange:
    """How a loss changed, as a share of its size: 0.1 is about 10% more. See ``paired_change``.

    Attributes
    ----------
    mean : float
        The estimate.
    error : float
        Its standard error.
    pairs : int
        The number of data sets behind it.

    Examples
    --------
    >>> round(paired_change([0.2, 0.3, 0.4], [0.22, 0.33, 0.44]).mean, 1)
    0.1
    """

    _old: Floats
    _new: Floats
    _cell: Ints

    @property
    def pairs(self) -> int:
        return len(self._old)

    @property
    def mean(self) -> float:
        return float(self._weighted.mean())

    @property
    def error(self) -> float:
        # Errors on a small test set are whole numbers, so a few differences can agree by chance.
        return float(np.hypot(self._weighted.std(ddof=1), LEAST_CHANGE) / np.sqrt(self.pairs))

    def is_worse(self, level: float) -> bool:
        """One-sided t test: if nothing changed, this is true with a chance of at most ``level``."""
        return self.mean > max(LEAST_CHANGE, float(stats.t.isf(level, self.pairs - 1)) * self.error)

    def detectable(self, level: float) -> float:
        """About the smallest rise that ``is_worse`` would catch nine times in ten; inf if none.

        The weights pull an erratic learner's estimate towards 0, so each rise is tried out. It is
        added to either version in turn, so that their own difference cancels.
        """
        critical, margin = stats.t.isf([level, 0.1], self.pairs - 1)
        for rise in np.geomspace(LEAST_CHANGE, 2, 100):
            tried = [
                PairedChange(old, (1 + rise) * new, self._cell)
                for old, new in [(self._old, self._new), (self._new, self._old)]
            ]
            mean, error = np.mean([(each.mean, each.error) for each in tried], axis=0)
            if mean - margin * error > max(LEAST_CHANGE, critical * error):
                return float(rise)
        return np.inf

    @cached_property
    def _weighted(self) -> Floats:
        def cell_mean(values: Floats) -> Floats:
            return np.asarray(np.bincount(self._cell, values) / np.bincount(self._cell))[self._cell]

        size = cell_mean((self._old + self._new) / 2)
        change = np.divide(self._new - self._old, size, out=np.zeros_like(size), where=size > 0)
        weights = 1 / (cell_mean(change**2) + _CHANGE_OF_INTEREST**2)
        return np.asarray(change * weights / weights.mean())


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
        raise InputError("a paired test needs two or more losses of each version, none negative")
    cell = np.unique(np.zeros(len(old)) if cells is None else cells, return_inverse=True)[1]
    return PairedChange(old, new, cell)
