"""Bags as the paper's oracle gives them: all of one type, and perhaps too many to hold or draw."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from llpverify.algorithms.paper.algorithm1 import Moments, algorithm1, one_row_each
from llpverify.arrays import Floats, bag_array, finite, positives
from llpverify.problems.undrawn import Oracle

SEARCH_ROWS = 10**7
"""Later batches play no part in the sign and the offset. The paper too sets s apart from m."""


class BagStream(NamedTuple):
    """Bags of q rows with k positives each, read a batch at a time.

    ``batches()`` gives arrays of shape (any number, q, d), and the same ones at every call.
    ``shape`` is the (m, q, d) of all of them together.
    """

    batches: Callable[[], Iterable[Floats]]
    shape: tuple[int, ...]
    k: int

    @classmethod
    def of(cls, bags: ArrayLike, k: int) -> BagStream:
        """One batch, of shape (m, q, d)."""
        array = bag_array(bags)
        return cls(lambda: (array,), array.shape, positives(k, array.shape[1]))

    def mean(self, rng: Generator, *, pooled: bool) -> Floats:
        """Algorithm 1's estimate of μ_B alone."""
        m, q, d = self.shape
        mu_B = np.zeros(d)
        for batch in self.batches():
            rows = batch.reshape(-1, d) if pooled else one_row_each(finite("bags", batch), rng)
            with np.errstate(invalid="ignore"):
                mu_B += np.full(len(rows), 1 / (m * q if pooled else m)) @ rows
            if not np.isfinite(mu_B).all():
                finite("bags", batch)
        return mu_B

    def moments(self, rng: Generator, *, pooled: bool) -> Moments:
        return algorithm1(self.batches(), rng, pooled=pooled)

    def projections(self, normal: Floats) -> Floats:
        """``normal @ x`` for each row of the first s bags, in shape (s, q)."""
        (_, q, d), parts, rows = self.shape, [], 0
        for batch in self.batches():
            parts.append(batch.reshape(-1, d) @ normal)
            rows += len(parts[-1])
            if rows >= SEARCH_ROWS:
                break
        return np.concatenate(parts).reshape(-1, q)


class UndrawnBags:
    """Any number m of the oracle's bags for the moments, and s fresh ones for sign and offset."""

    def __init__(self, oracle: Oracle, m: int, s: int, rng: Generator) -> None:
        self.shape, self.k = (m, oracle.q, oracle.problem.dim), oracle.k
        self._oracle, self._s, self._rng = oracle, s, rng

    def mean(self, rng: Generator, *, pooled: bool) -> Floats:
        return self.moments(rng, pooled=pooled).mu_B

    def moments(self, rng: Generator, *, pooled: bool) -> Moments:
        return Moments(*self._oracle.moments(self.shape[0], rng, pooled=pooled))

    def projections(self, normal: Floats) -> Floats:
        return self._oracle.projections(normal, self._s, self._rng)


type OneType = BagStream | UndrawnBags
