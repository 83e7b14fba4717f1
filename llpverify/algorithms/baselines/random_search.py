"""The baseline R of Section 6: the best of 100 random halfspaces."""

from itertools import pairwise

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.chance import diagnose_search
from llpverify.algorithms.contract import Learned
from llpverify.arrays import CHUNK_VALUES, Floats, finite, generator, whole
from llpverify.errors import InputError
from llpverify.problems import Bags, Halfspace

MAX_CANDIDATES = 100_000


def learn_random(
    bags: Bags, rng: Generator, *, fit_intercept: bool = True, candidates: int = 100
) -> Learned:
    """Of some halfspaces with uniform unit normals, the one that satisfies the most bags.

    The paper does not say how it draws an offset. Here each plane passes through the midpoint of
    two random rows, so that it cuts the data wherever the data lie.
    """
    rows = finite("the rows", bags.rows)
    if not len(bags):
        raise InputError("too few bags: got none")
    count = whole("candidates", candidates, 1, MAX_CANDIDATES)
    normals = generator(rng).standard_normal((count, rows.shape[1]))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    offsets = np.zeros(count)
    if fit_intercept:
        offsets = -np.vecdot(normals, rows[rng.integers(len(rows), size=(2, count))].mean(axis=0))
    best = most_satisfying(bags, normals, offsets)
    return Learned(best, diagnose_search(bags, best))


def most_satisfying(bags: Bags, normals: Floats, offsets: Floats) -> Halfspace:
    """The candidate that satisfies the most bags; on a tie, the one with the closest counts."""
    unsatisfied, missed = np.zeros(len(normals)), np.zeros(len(normals))
    step = max(1, 8 * CHUNK_VALUES // len(normals))
    cuts = np.unique(np.searchsorted(bags.starts, np.arange(0, len(bags.rows), step)))
    for first, last in pairwise(np.union1d(cuts, len(bags))):
        starts = bags.starts[first:last]
        rows = bags.rows[starts[0] : starts[-1] + bags.sizes[last - 1]]
        labels = normals @ rows.T > -offsets[:, None]
        counts = np.add.reduceat(labels, starts - starts[0], axis=1, dtype=np.int32)
        miss = np.abs(counts - bags.counts[first:last])
        unsatisfied += np.count_nonzero(miss > 0.5, axis=1)
        missed += miss.sum(axis=1)
    best = np.lexsort((missed, unsatisfied))[0]
    return Halfspace(normals[best], float(offsets[best]))
