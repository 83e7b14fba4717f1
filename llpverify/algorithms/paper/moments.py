"""Algorithm 1: estimates of μ_B, Σ_B and Σ_D."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from llpverify.problems.arrays import CHUNK_VALUES, Floats, bag_array, finite, generator
from llpverify.threads import one_blas_thread


class Moments(NamedTuple):
    """The mean and covariance of a row, and the covariance of a difference within a bag."""

    mu_B: Floats
    Sigma_B: Floats
    Sigma_D: Floats


def estimate_moments(bags: ArrayLike, rng: Generator, *, pooled: bool = True) -> Moments:
    """Algorithm 1 on bags of shape (m, q, d); the box is reconstructed from Appendix E.3.

    As printed (``pooled=False``) it keeps one uniform row and, independently, one pair without
    replacement from each bag. The pooled form averages over every row and every pair.
    """
    return MomentAccumulator(pooled=pooled).add(bags, rng).moments()


def one_row_each(bags: Floats, rng: Generator) -> Floats:
    """One uniform row of each bag."""
    m, q, _ = bags.shape
    rows: Floats = bags[np.arange(m), generator(rng).integers(q, size=m)]
    return rows


def one_difference_each(bags: Floats, rng: Generator) -> Floats:
    """The difference of a uniform pair of distinct rows of each bag."""
    m, q, _ = bags.shape
    first = rng.integers(q, size=m)
    second = (first + rng.integers(1, q, size=m)) % q
    difference: Floats = bags[np.arange(m), first] - bags[np.arange(m), second]
    return difference


class MomentAccumulator:
    """Algorithm 1 over bags that arrive in batches, in memory that does not grow with m.

    Batches may differ in bag size; a bag then weighs as many rows as it gives. Sums are taken
    about a typical row, because sums about the origin lose every digit when the mean is far away.
    """

    def __init__(self, *, pooled: bool = True) -> None:
        self._pooled = pooled
        self._bags = self._rows = self._pairs = 0

    def add(self, bags: ArrayLike, rng: Generator) -> "MomentAccumulator":
        """Take in a batch of shape (m, q, d). A batch that is refused changes nothing."""
        bags = bag_array(bags)
        m, q, d = bags.shape
        with np.errstate(all="ignore"):
            if self._bags == 0:
                self._centre = np.median(bags[:15, 0], axis=0)
                self._sums = [np.zeros(d), np.zeros((d, d)), np.zeros((d, d))]
            if d != self._centre.size:
                raise ValueError(f"bags have {d} features, after bags with {self._centre.size}")
            sums = self._all_rows(bags) if self._pooled else self._one_row(bags, rng)
        if not all(np.isfinite(part).all() for part in sums):
            finite("bags", bags)
            raise ValueError("bags contain values too large to square; rescale the features")
        self._sums = [total + part for total, part in zip(self._sums, sums, strict=True)]
        self._bags += m
        self._rows += m * q if self._pooled else m
        self._pairs += m * (q - 1) if self._pooled else m
        return self

    def moments(self) -> Moments:
        if self._bags < 2:
            raise ValueError(f"too few bags: a covariance needs at least 2, got {self._bags}")
        first, second, differences = self._sums
        mean = first / self._rows
        covariance = second / self._rows - np.outer(mean, mean)
        return Moments(self._centre + mean, covariance, differences / self._pairs)

    def _one_row(self, bags: Floats, rng: Generator) -> tuple[Floats, Floats, Floats]:
        x = one_row_each(finite("bags", bags), rng) - self._centre
        z = one_difference_each(bags, rng)
        return x.sum(axis=0), x.T @ x, z.T @ z

    @one_blas_thread()
    def _all_rows(self, bags: Floats) -> tuple[Floats, Floats, Floats]:
        """Over the pairs of one bag, z zᵀ averages to 2/(q-1) times the bag's own scatter."""
        m, q, d = bags.shape
        step = max(1, CHUNK_VALUES // (q * d), 256 // q)
        centre, ones = np.tile(self._centre, (min(step, m), q, 1)), np.ones(q)
        buffer, totals, second = np.empty_like(centre), np.empty((m, d)), np.zeros((d, d))
        for start in range(0, m, step):
            size = min(step, m - start)
            chunk = np.subtract(bags[start : start + size], centre[:size], out=buffer[:size])
            np.matmul(ones, chunk, out=totals[start : start + size])
            x = chunk.reshape(-1, d)
            second += x.T @ x
        return np.ones(m) @ totals, second, 2 * (second - totals.T @ totals / q)
