"""Bags of any mix of sizes, as the learners for users' own data take them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from llpverify.problems.arrays import Bools, Floats, Ints
from llpverify.problems.halfspace import Halfspace


@dataclass(frozen=True, eq=False)
class Bags:
    """``rows`` (n, d) holds one bag after another; bag j has ``sizes[j]`` >= 1 of them.

    ``counts[j]`` is its label sum, which is fractional if it came from a rounded proportion.
    """

    rows: Floats
    sizes: Ints
    counts: Floats

    @classmethod
    def from_array(cls, bags: Floats, counts: ArrayLike) -> "Bags":
        """From bags of shape (m, q, d) and one label sum for all, or one for each."""
        m, q, d = bags.shape
        return cls(bags.reshape(m * q, d), np.full(m, q), np.full(m, counts, dtype=np.float64))

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def starts(self) -> Ints:
        """The index of each bag's first row."""
        return np.cumsum(self.sizes) - self.sizes

    def sums(self, values: Floats | Bools) -> Floats:
        """Add up one value (or one vector) a row over each bag."""
        return np.add.reduceat(values, self.starts, axis=0, dtype=np.float64)

    def select(self, keep: Bools) -> "Bags":
        """The bags where ``keep`` is true."""
        return Bags(self.rows[np.repeat(keep, self.sizes)], self.sizes[keep], self.counts[keep])

    def satisfied(self, halfspace: Halfspace) -> Bools:
        """Whether the halfspace gives each bag its label sum, to the nearest whole number."""
        return np.abs(self.sums(halfspace.labels(self.rows)) - self.counts) <= 0.5
