"""The rows in the learner's coordinates: uncorrelated features of unit variance, and then a 1.

The rows are never copied or made dense. The change of coordinates is applied to the weights, and
to sums of rows.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from llpverify.algorithms.likelihood import thresholds as T
from llpverify.algorithms.likelihood.compiled import compiled
from llpverify.algorithms.whitening import whitening
from llpverify.arrays import CHUNK_VALUES, Floats, Ints, finite
from llpverify.errors import InputError
from llpverify.problems import Bags, Halfspace


class Basis(NamedTuple):
    """A row x has the coordinates (x - centre) @ axes, and then a 1 if there is an intercept.

    The axes are the principal components of the standardised features, with these ``variances``.
    Without an intercept nothing is centred, and second moments stand in for variances.
    """

    centre: Floats
    axes: Floats
    variances: Floats
    intercept: bool
    mean: Floats  # Of the rows, seen from the caller's origin, along the axes.

    @property
    def rank(self) -> int:
        return len(self.variances)

    @property
    def width(self) -> int:
        """The number of weights."""
        return self.rank + self.intercept

    @property
    def level(self) -> Floats:
        """The weights whose log-odds come nearest to 1 on every row."""
        return np.append(np.zeros(self.rank), 1) if self.intercept else self.mean

    def halfspace(self, weights: Floats) -> Halfspace:
        """The same log-odds, in the caller's features."""
        normal = self.axes @ weights[: self.rank]
        offset = weights[-1] - normal @ self.centre if self.intercept else 0.0
        return Halfspace(normal, float(offset))

    def coordinates(self, sums: Floats, totals: Floats) -> Floats:
        """Those of weighted sums of rows, given the total weight in each."""
        along = (sums - totals[:, None] * self.centre) @ self.axes
        return np.column_stack([along, totals]) if self.intercept else along


@dataclass(frozen=True, eq=False)
class Features:
    """The linear algebra of a fit, on dense or CSR ``rows`` that come in bags of ``sizes``."""

    rows: Any
    sizes: Ints
    basis: Basis

    @cached_property
    def ends(self) -> Ints:
        """0, and then the index past each bag's last row."""
        return np.append(0, np.cumsum(self.sizes))

    def totals(self, values: Floats | Ints) -> Floats:
        """Add up one value a row over each bag."""
        return np.add.reduceat(values, self.ends[:-1], dtype=np.float64)

    def times(self, weights: Floats) -> Floats:
        """One number a row."""
        normal, offset = self.basis.halfspace(weights)
        return np.asarray(self.rows @ normal + offset)

    def weighted_sum(self, values: Floats) -> Floats:
        """Σ value · row, over all rows."""
        sums = self._sums(values, self.ends[[0, -1]])
        return np.asarray(self.basis.coordinates(dense(sums), values.sum(keepdims=True))[0])

    def bag_sums(self, values: Floats, along: Floats) -> Floats:
        """Σ value · row over each bag, along some directions, which are columns of weights."""
        normals = self.basis.axes @ along
        centres = np.outer(self.totals(values), self.basis.centre @ normals)
        return np.asarray(self._sums(values, self.ends) @ normals - centres)

    def some_sums(self, values: Floats, bags: Ints) -> Floats:
        """Σ value · row, over each of a few bags."""
        sizes = self.sizes[bags]
        ends = np.append(0, np.cumsum(sizes))
        rows = np.arange(ends[-1]) + np.repeat(self.ends[bags] - ends[:-1], sizes)
        adder = sparse.csr_array((values[rows], rows, ends), shape=(len(bags), len(values)))
        sums = dense(adder @ self.rows)
        return self.basis.coordinates(sums, self.totals(values)[bags])

    def some_rows(self, most: int) -> tuple[Ints, Floats]:
        """An even sample of the rows: their indices and their coordinates."""
        chosen = evenly(self.rows.shape[0], most)
        return chosen, self.basis.coordinates(dense(self.rows[chosen]), np.ones(len(chosen)))

    def alone(self) -> Features:
        """The same rows, each in a bag of its own."""
        return Features(self.rows, np.ones(self.rows.shape[0], np.int64), self.basis)

    def gram(self, values: Floats, extra: Floats | None = None) -> Floats:
        """S.T @ S, where S holds the bags' sums of value · row, and then the ``extra`` columns."""
        basis, totals, d = self.basis, self.totals(values), self.rows.shape[1]
        extra = np.zeros((len(totals), 0)) if extra is None else extra
        if sparse.issparse(self.rows):  # Centring would fill the sums in, so it comes last.
            sums, rest = self._sums(values, self.ends), np.column_stack([totals, extra])
            # Only a feature far from 0, which is filled in anyway, must be centred before squaring.
            far = basis.centre * (np.abs(basis.centre) * np.abs(basis.axes).max(axis=1) > 100)
            if far.any():
                sums = sums - sparse.csr_array(totals[:, None]) @ sparse.csr_array(far[None])
                basis = basis._replace(centre=basis.centre - far)
            cross = sums.T @ rest
            gram = np.block([[_square(sums), cross], [cross.T, rest.T @ rest]])
            for _ in range(2):
                gram = np.vstack([basis.coordinates(gram[:, :d], gram[:, d]).T, gram[:, d + 1 :].T])
            return gram
        gram = np.zeros((basis.width + extra.shape[1],) * 2)
        for part in _chunks(len(totals), d):
            sums = self._sums(values, self.ends[part.start : part.stop + 1])
            block = np.hstack([basis.coordinates(sums, totals[part]), extra[part]])
            gram += block.T @ block
        return gram

    def _sums(self, values: Floats, ends: Ints) -> Any:
        if sparse.issparse(self.rows):
            return sparse.csr_array((values, np.arange(len(values)), ends)) @ self.rows
        sums = np.zeros((len(ends) - 1, self.rows.shape[1]))
        _add_rows(self.rows, ends, values, sums)
        return sums


def features_of(bags: Bags, intercept: bool) -> Features:
    """If a few wild cells, such as 99999, would swamp a feature, they are clipped in a copy."""
    rows: Any = bags.rows
    rows = rows if sparse.issparse(rows) else np.ascontiguousarray(rows, np.float64)
    sample, heads = np.sort(dense(rows[evenly(rows.shape[0], 256)]), axis=0), heads_of(bags)
    middle = sample[len(sample) // 2]
    mean, covariance = moments(rows, heads, middle)
    # Nine in ten of the cells that differ from the median differ by no more than this.
    gaps = -np.sort(-np.abs(sample - middle), axis=0)
    typical = gaps[np.count_nonzero(gaps, axis=0) // 10, np.arange(len(middle))]
    spread = np.sqrt(covariance.diagonal().clip(0))
    if (swamped := (typical < spread) & (typical > 1e-12 * spread)).any():
        low, high = middle + np.outer([-1, 1], np.where(swamped, T.FAR * typical, np.inf))
        rows = rows.copy()
        cells, at = (rows.data, rows.indices) if sparse.issparse(rows) else (rows, ...)
        cells.clip(low[at], high[at], out=cells)
        mean, covariance = moments(rows, heads, middle)
    centre = mean * intercept
    second = covariance + np.outer(mean - centre, mean - centre)
    axes = whitening(second, centre)
    basis = Basis(centre, axes, 1 / (second.diagonal() @ axes**2), intercept, mean @ axes)
    return Features(rows, bags.sizes.astype(np.int64), basis)


def heads_of(bags: Bags) -> Floats:
    return np.ones(bags.rows.shape[0]) if bags.heads is None else bags.heads


def golden(count: int) -> Floats:
    """Even points in [0, 1), spread by the golden ratio to keep clear of any pattern."""
    return np.asarray(np.arange(count) * 0.6180339887 % 1)


def evenly(n: int, most: int) -> Ints:
    """At most so many of n indices."""
    return np.arange(n) if n <= most else np.unique((golden(most) * n).astype(np.int64))


@np.errstate(all="ignore")
def moments(rows: Any, heads: Floats, typical: Floats) -> tuple[Floats, Floats]:
    """Sums about a typical value keep their digits, and are exactly zero for a constant feature."""
    (n, d), root = rows.shape, np.sqrt(heads / heads.sum())
    first, second = np.zeros(d), np.zeros((d, d))
    for part in [slice(n)] if sparse.issparse(rows) else _chunks(n, d):
        if sparse.issparse(rows):  # A feature whose typical value is not 0 is mostly filled in.
            x = rows - sparse.csr_array(np.ones((n, 1))) @ sparse.csr_array(typical[None])
            x = sparse.diags_array(root) @ x
        else:
            x = rows[part] - typical
            x *= root[part, None]
        first += root[part] @ x
        second += _square(x)
    if not np.isfinite(second + np.outer(typical, typical)).all():
        finite("rows", rows.data if sparse.issparse(rows) else rows)
        raise InputError("the rows contain values too large to square; rescale the features")
    return typical + first, second - np.outer(first, first)


def _square(x: Any) -> Floats:
    """x.T @ x, dense. SciPy's sparse product took three times as long as the loop below."""
    n, d = x.shape
    if not sparse.issparse(x):
        return np.asarray(x.T @ x)
    # BLAS does about 30 products in the time of one of the loop's.
    if 30 * (np.diff(x.indptr) ** 2.0).sum() > n * d * d:
        return np.asarray(sum(_square(x[part].toarray()) for part in _chunks(n, d)))
    x.sum_duplicates()  # This sorts each row too.
    columns, lower = x.tocsc(), np.zeros((d, d))
    # With unsigned indices, Numba checks none for being negative.
    indices: Any = (
        each.astype(np.uint32) for each in (x.indptr, x.indices, columns.indptr, columns.indices)
    )
    _add_products(x.data, columns.data, lower, *indices)
    return lower + np.tril(lower, -1).T


def dense(values: Any) -> Floats:
    return np.asarray(values.toarray() if sparse.issparse(values) else values)


def _chunks(n: int, d: int) -> list[slice]:
    step = max(CHUNK_VALUES // d, 256, d)
    return [slice(start, start + step) for start in range(0, n, step)]


@compiled
def _add_rows(rows: Floats, ends: Ints, values: Floats, sums: Floats) -> None:
    """It reads no row whose value is zero, and late in a fit most are."""
    for j in range(len(sums)):
        for i in range(ends[j], ends[j + 1]):
            value = values[i]
            if value != 0:
                for a in range(rows.shape[1]):
                    sums[j, a] += value * rows[i, a]


@compiled
def _add_products(
    by_row: Floats,
    by_column: Floats,
    lower: Floats,
    row_ends: Any,
    columns: Any,
    column_ends: Any,
    rows: Any,
) -> None:
    """One row of the result at a time, so that it stays in the cache."""
    seen = row_ends.copy()
    for a in range(len(lower)):
        result = lower[a]
        for entry in range(column_ends[a], column_ends[a + 1]):
            value, row = by_column[entry], rows[entry]
            seen[row] += 1
            for other in range(row_ends[row], seen[row]):
                result[columns[other]] += value * by_row[other]
