"""Bags of any mix of sizes, with their totals as they were reported."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from llpverify.arrays import Bools, Floats, Ints
from llpverify.problems.problem import Halfspace


@dataclass(frozen=True, eq=False)
class Bags:
    """Rows in bags, and each bag's number of positives.

    The ``rows`` come one bag after another, and ``sizes`` says how many each bag has. A bag's entry
    of ``counts`` is its share of positives times the people in its rows, and may be fractional.

    Only the likelihood learner takes rows as a CSR matrix, and the other fields. ``heads`` is how
    many people each row stands for, if not one. ``populations`` is the people in each whole bag, if
    its rows are a sample of them. With ``upper``, a count is only known to lie between ``counts``
    and that. ``noisy`` counts had noise added, and may be negative or too large.
    """

    rows: Floats
    sizes: Ints
    counts: Floats
    heads: Floats | None = None
    populations: Floats | None = None
    upper: Floats | None = None
    noisy: bool = False

    @classmethod
    def from_array(cls, bags: Floats, counts: ArrayLike) -> Bags:
        """From bags of shape (m, q, d) and one label sum for all, or one for each."""
        m, q, d = bags.shape
        return cls(bags.reshape(m * q, d), np.full(m, q), np.full(m, counts, dtype=np.float64))

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def starts(self) -> Ints:
        """The index of each bag's first row."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def people(self) -> Floats:
        """How many people the rows of each bag stand for."""
        return self.sizes.astype(np.float64) if self.heads is None else self.sums(self.heads)

    def sums(self, values: Floats | Bools) -> Floats:
        """Add up one value (or one vector) a row over each bag."""
        return np.add.reduceat(values, self.starts, axis=0, dtype=np.float64)

    def select(self, keep: Bools) -> Bags:
        """The bags where ``keep`` is true."""
        rows = np.repeat(keep, self.sizes)

        def part(values: Any, chosen: Bools = keep) -> Any:
            return None if values is None else values[chosen]

        reports = part(self.heads, rows), part(self.populations), part(self.upper)
        return Bags(self.rows[rows], self.sizes[keep], self.counts[keep], *reports, self.noisy)

    def satisfied(self, halfspace: Halfspace) -> Bools:
        """Whether the halfspace gives each bag its label sum, to the nearest whole number."""
        return np.abs(self.sums(halfspace.labels(self.rows)) - self.counts) <= 0.5
