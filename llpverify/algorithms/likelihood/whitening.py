"""The coordinates that the learner works in: uncorrelated features of unit variance."""

from typing import NamedTuple

import numpy as np

from llpverify.problems import Bags, Halfspace
from llpverify.problems.arrays import CHUNK_VALUES, Floats, finite


class Basis(NamedTuple):
    """A row x has the coordinates (x - centre) @ axes, and then a 1 if there is an intercept.

    The axes are the principal components of the standardised features, whose variances they list.
    Without an intercept nothing is centred, and second moments stand in for variances.
    """

    centre: Floats
    axes: Floats
    variances: Floats
    intercept: bool
    mean: Floats  # Of the rows, seen from the caller's origin, along the axes.

    @property
    def level(self) -> Floats:
        """The weights whose log-odds come nearest to 1 on every row."""
        return np.append(np.zeros(len(self.variances)), 1) if self.intercept else self.mean

    def halfspace(self, weights: Floats) -> Halfspace:
        """The same log-odds, in the caller's features."""
        normal = self.axes @ weights[: len(self.variances)]
        offset = weights[-1] - normal @ self.centre if self.intercept else 0.0
        return Halfspace(normal, float(offset))


def whiten(bags: Bags, intercept: bool) -> tuple[Bags, Basis]:
    """The bags in the new coordinates, with whole counts. Redundant features get no axis."""
    n, d = bags.rows.shape
    step = max(CHUNK_VALUES // d, 256, d)
    chunks = [slice(start, start + step) for start in range(0, n, step)]
    # Sums about a typical value keep their digits, and are exactly zero for a constant feature.
    sample = np.sort(bags.rows[:: max(1, n // 64)], axis=0)
    typical = sample[len(sample) // 2].astype(np.float64) * intercept
    first, second = np.zeros(d), np.zeros((d, d))
    with np.errstate(all="ignore"):
        for chunk in chunks:
            x = bags.rows[chunk] - typical
            first += np.ones(len(x)) @ x
            second += x.T @ x
    if not np.isfinite(second).all():
        finite("rows", bags.rows)
        raise ValueError("the rows contain values too large to square; rescale the features")
    shift = first / n * intercept
    covariance = second / n - np.outer(shift, shift)
    centre, scale = typical + shift, np.sqrt(np.diag(covariance).clip(0))
    # A feature that varies only in its last few bits is a constant with rounding errors.
    varies = scale > 4 * np.finfo(float).eps * np.abs(centre)
    inverse = np.divide(1, scale, out=np.zeros(d), where=varies)
    variances, vectors = np.linalg.eigh(covariance * inverse * inverse[:, None])
    kept = variances > 16 * d * np.finfo(float).eps * max(variances[-1], 1)
    axes = inverse[:, None] * vectors[:, kept] / np.sqrt(variances[kept])
    rank = axes.shape[1]
    rows = np.empty((n, rank + intercept))
    for chunk in chunks:
        np.matmul(bags.rows[chunk] - centre, axes, out=rows[chunk, :rank])
    rows[:, rank:] = 1
    white = Bags(
        rows, np.ascontiguousarray(bags.sizes, np.int64), np.rint(bags.counts, dtype=float)
    )
    return white, Basis(centre, axes, variances[kept], intercept, (typical + first / n) @ axes)
