"""The coordinates that the learner works in: uncorrelated features of unit variance."""

from typing import NamedTuple

import numpy as np

from llpverify.algorithms.likelihood.data import sample_rows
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


class Moments(NamedTuple):
    mean: Floats
    covariance: Floats


def moments(bags: Bags) -> list[Moments]:
    """Those of the rows and, if a few outliers swamp a feature, those of clipped values too.

    One code such as 999999 sets the feature's unit, and the prior then mutes it. Yet the outliers
    may be the signal, so both units deserve a fit. The rows themselves are never clipped.
    """
    sample = np.sort(sample_rows(bags, 256), axis=0).astype(np.float64)
    low, typical, high = sample[(len(sample) * np.array([0.05, 0.5, 0.95])).astype(int)]
    with np.errstate(all="ignore"):
        plain = _about(typical, bags.rows)
        if not np.isfinite(plain.covariance + np.outer(plain.mean, plain.mean)).all():
            finite("rows", bags.rows)
            raise ValueError("the rows contain values too large to square; rescale the features")
    reach, spread = 3 * (high - low), np.sqrt(np.diag(plain.covariance).clip(0))
    swamped = (reach < spread) & (reach > 1e-12 * spread)  # Any less is rounding error.
    if swamped.any():
        return [plain, _about(typical, bags.rows, np.where(swamped, reach, np.inf))]
    return [plain]


def whiten(bags: Bags, given: Moments, intercept: bool) -> tuple[Bags, Basis]:
    """The bags in the new coordinates, with whole counts. Redundant features get no axis."""
    (n, d), (mean, covariance) = bags.rows.shape, given
    centre = mean * intercept
    covariance = covariance + np.outer(mean - centre, mean - centre)
    scale = np.sqrt(np.diag(covariance).clip(0))
    # A feature that varies only in its last few bits is a constant with rounding errors.
    varies = scale > 4 * np.finfo(float).eps * np.abs(centre)
    inverse = np.divide(1, scale, out=np.zeros(d), where=varies)
    variances, vectors = np.linalg.eigh(covariance * inverse * inverse[:, None])
    kept = variances > 16 * d * np.finfo(float).eps * max(variances[-1], 1)
    axes = inverse[:, None] * vectors[:, kept] / np.sqrt(variances[kept])
    rank = axes.shape[1]
    rows = np.empty((n, rank + intercept))
    for chunk in _chunks(n, d):
        np.matmul(bags.rows[chunk] - centre, axes, out=rows[chunk, :rank])
    rows[:, rank:] = 1
    white = Bags(
        rows, np.ascontiguousarray(bags.sizes, np.int64), np.rint(bags.counts, dtype=float)
    )
    return white, Basis(centre, axes, variances[kept], intercept, mean @ axes)


def _about(typical: Floats, rows: Floats, reach: Floats | None = None) -> Moments:
    """Sums about a typical value keep their digits, and are exactly zero for a constant feature."""
    n, d = rows.shape
    first, second = np.zeros(d), np.zeros((d, d))
    for chunk in _chunks(n, d):
        x = rows[chunk] - typical
        x = x if reach is None else x.clip(-reach, reach)
        first += np.ones(len(x)) @ x
        second += x.T @ x
    return Moments(typical + first / n, second / n - np.outer(first / n, first / n))


def _chunks(n: int, d: int) -> list[slice]:
    step = max(CHUNK_VALUES // d, 256, d)
    return [slice(start, start + step) for start in range(0, n, step)]
