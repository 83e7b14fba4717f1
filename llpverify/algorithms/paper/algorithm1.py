"""Algorithm 1: estimates of μ_B, Σ_B and Σ_D."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from llpverify.arrays import CHUNK_VALUES, Floats, finite, generator
from llpverify.errors import InputError
from llpverify.threads import one_blas_thread_for


class Moments(NamedTuple):
    """The mean and covariance of a row, and the covariance of a difference within a bag."""

    mu_B: Floats
    Sigma_B: Floats
    Sigma_D: Floats


def algorithm1(batches: Iterable[Floats], rng: Generator, *, pooled: bool = True) -> Moments:
    """The moments of bags that come in arrays of shape (any number, q, d).

    The paper's box is reconstructed from Appendix E.3. As printed (``pooled=False``) it keeps one
    uniform row and, independently, one pair without replacement from each bag. The pooled form
    averages over every row and every pair.
    """
    m, totals = 0, np.zeros(())
    for bags in batches:
        if m == 0:
            # Sums about the origin would lose every digit when the mean is far away.
            first_rows = np.sort(bags[:15, 0], axis=0)
            centre = first_rows[len(first_rows) // 2]
        with np.errstate(all="ignore"):
            sums = _all_rows(bags, centre) if pooled else _one_row(bags, centre, rng)
            m, totals = m + len(bags), totals + np.concatenate(sums)
        if not np.isfinite(totals).all():
            finite("bags", bags)
            raise InputError("bags contain values too large to square; rescale the features")
    if m < 2:
        raise InputError(f"too few bags: a covariance needs at least 2, got {m}")
    means, d = totals / m, len(centre)
    x, xx, zz = means[0], means[1 : d + 1], means[d + 1 :]
    return Moments(centre + x, xx - x[:, None] * x, zz)


def one_row_each(bags: Floats, rng: Generator) -> Floats:
    """One uniform row of each bag."""
    m, q, d = bags.shape
    return bags.reshape(-1, d).take(np.arange(0, m * q, q) + generator(rng).integers(q, size=m), 0)


def one_difference_each(bags: Floats, rng: Generator) -> Floats:
    """The difference of a uniform pair of distinct rows of each bag."""
    m, q, d = bags.shape
    first = rng.integers(q, size=m)
    second = (first + rng.integers(1, q, size=m)) % q
    rows, starts = bags.reshape(-1, d), np.arange(0, m * q, q)
    return np.asarray(rows.take(starts + first, 0) - rows.take(starts + second, 0))


def _one_row(bags: Floats, centre: Floats, rng: Generator) -> tuple[Floats, Floats, Floats]:
    """The sums over the bags of xᵀ, x xᵀ and z zᵀ, for a row x and a difference z."""
    x = one_row_each(finite("bags", bags), rng) - centre
    z = one_difference_each(bags, rng)
    return np.ones((1, len(x))) @ x, x.T @ x, z.T @ z


def _all_rows(bags: Floats, centre: Floats) -> tuple[Floats, Floats, Floats]:
    """The same sums, with each term averaged over its bag.

    Over the pairs of one bag, z zᵀ averages to 2/(q-1) times the scatter about the bag's own mean.
    """
    m, q, d = bags.shape
    step = max(1, CHUNK_VALUES // (q * d), 256 // q)
    centres, bag_sums, xx = centre[None].repeat(q, axis=0), np.empty((m, d)), np.zeros((d, d))
    with one_blas_thread_for(m * q * d * d):
        for start in range(0, m, step):
            chunk = bags[start : start + step] - centres
            bag_sums[start : start + step] = _sum_each_bag(chunk)
            x = chunk.reshape(-1, d)
            xx += x.T @ x
        scatter = xx - bag_sums.T @ bag_sums / q
        return np.ones((1, m)) @ bag_sums / q, xx / q, scatter * (2 / (q - 1))


def _sum_each_bag(bags: Floats) -> Floats:
    """``bags.sum(axis=1)``, several times as fast. Only a large bag is worth a call of BLAS."""
    _, q, d = bags.shape
    return np.asarray(np.ones(q) @ bags if q * d > 40 else np.einsum("mqd->md", bags))
