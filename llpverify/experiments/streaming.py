"""Algorithms 2 to 4 on a data set of any size, in memory that does not grow with it."""

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.paper.centered import better_sign, learn_centered
from llpverify.algorithms.paper.general import learn_general, place_plane
from llpverify.algorithms.paper.mean import learn_mean
from llpverify.algorithms.paper.moments import MomentAccumulator, Moments
from llpverify.algorithms.paper.spectral import ratio_directions
from llpverify.experiments.cells import DataSet
from llpverify.problems import Bags, Halfspace
from llpverify.problems.arrays import Floats

SEARCH_ROWS = 10**7
"""The rows in the s bags that choose the sign and the offset; the paper sets s apart from m."""

_AXIS = np.ones(1)


def algorithm2(data: DataSet, rng: Generator, *, pooled: bool) -> Halfspace:
    cell = data.cell
    if not data.is_large:
        return Halfspace(learn_centered(data.array, cell.k, rng, pooled=pooled))
    normal = _spectral_normal(data, rng, pooled)
    return Halfspace(normal * better_sign(Bags.from_array(_along(normal, data), cell.k), _AXIS))


def algorithm3(data: DataSet, rng: Generator, *, pooled: bool) -> Halfspace:
    cell = data.cell
    if not data.is_large:
        return Halfspace(learn_mean(data.array, cell.k, rng, pooled=pooled))
    mean_bag = np.tile(_moments(data, rng, pooled).mu_B, (1, cell.q, 1))
    return Halfspace(learn_mean(mean_bag, cell.k, rng))


def algorithm4(data: DataSet, rng: Generator, *, pooled: bool) -> Halfspace:
    cell = data.cell
    if not data.is_large:
        return learn_general(data.array, cell.k, rng, pooled=pooled)
    normal = _spectral_normal(data, rng, pooled)
    sign, offset = place_plane(_along(normal, data), cell.k, _AXIS)
    return Halfspace(normal * sign, offset)


def _moments(data: DataSet, rng: Generator, pooled: bool) -> Moments:
    accumulator = MomentAccumulator(pooled=pooled)
    for batch in data.batches():
        accumulator.add(batch, rng)
    return accumulator.moments()


def _spectral_normal(data: DataSet, rng: Generator, pooled: bool) -> Floats:
    _, Sigma_B, Sigma_D = _moments(data, rng, pooled)
    return ratio_directions(Sigma_D, Sigma_B)[1][:, -1]


def _along(normal: Floats, data: DataSet) -> Floats:
    """The first s bags, drawn again, as bags in one dimension: their projections on ``normal``."""
    s, parts = min(data.cell.m, max(1, SEARCH_ROWS // data.cell.q)), []
    for batch in data.batches():
        parts.append(batch.reshape(-1, normal.size) @ normal)
        if sum(map(len, parts)) >= s * data.cell.q:
            break
    return np.concatenate(parts).reshape(-1, data.cell.q, 1)[:s]
