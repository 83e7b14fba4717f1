"""Bags compared within groups: the analysis of variance behind Remark 1.1 and Appendix H."""

import numpy as np

from llpverify.algorithms.paper.stream import BagStream
from llpverify.arrays import Bools, Floats, Ints
from llpverify.errors import InputError
from llpverify.problems import Bags

TRACY_WIDOM_99 = 2.02
"""The 99th percentile of the Tracy-Widom law for real matrices."""


def types(bags: Bags) -> Ints:
    """One number for each (q, k), with k rounded."""
    return bags.sizes * (bags.sizes + 1) // 2 + np.rint(bags.counts).astype(np.int64)


def has_both_labels(bags: Bags) -> Bools:
    """Definition 1.2's condition on k."""
    counts = np.rint(bags.counts)
    return (counts > 0) & (counts < bags.sizes)


def commonest_type(bags: Bags) -> tuple[BagStream, str]:
    """Remark 1.1: the mixed bags of the commonest type, and a description of them."""
    codes, usable = types(bags), has_both_labels(bags)
    if not usable.any():
        raise InputError("the algorithms as printed need bags with both labels, and there are none")
    found, frequencies = np.unique(codes[usable], return_counts=True)
    keep = codes == found[frequencies.argmax()]
    chosen = bags if keep.all() else bags.select(keep)
    m, q, k = len(chosen), int(chosen.sizes[0]), round(chosen.counts[0])
    return BagStream.of(chosen.rows.reshape(m, q, -1), k), f"the {m} bags with q = {q} and k = {k}"


class Strata:
    """The ``used`` bags, of two rows or more, each to be compared with the others of its group."""

    def __init__(self, bags: Bags, groups: Ints, used: Bools) -> None:
        self._bags, self._used = bags, used
        self._groups = np.unique(groups[used], return_inverse=True)[1]
        self._sizes = bags.sizes[used]
        self._group_sizes = np.bincount(self._groups, self._sizes)
        shares = self._sizes / self._group_sizes[self._groups]
        self._weights = np.zeros(len(bags))
        self._weights[used] = (1 - shares) / (self._sizes - 1)
        self._between_freedom = len(self._sizes) - len(self._group_sizes)

    def contrast(self, rows: Floats, sums: Floats) -> Floats:
        """The scatter within bags less that between them, given centred rows and their bag sums.

        The weights cancel the covariance within the classes, so that in expectation this is
        ``signal()`` times D Dᵀ, where D is the difference of the class means (Lemma B.2).
        """
        scaled = rows * np.sqrt(np.repeat(self._weights, self._bags.sizes))[:, None]
        within = scaled.T @ scaled - (sums.T * (self._weights / self._bags.sizes)) @ sums
        deviations = self._deviations(sums)
        return np.asarray(within - deviations.T @ deviations)

    def signal(self) -> float:
        """The same contrast of the labels: below 0 if the counts vary more than binomial ones."""
        sizes, counts = self._bags.sizes, self._bags.counts
        within = self._weights @ (counts * (sizes - counts) / sizes)
        between = np.sum(self._deviations(counts[:, None]) ** 2)
        return 0.0 if np.isclose(within, between, rtol=1e-9) else float(within - between)

    def stands_out(self, direction: Floats) -> bool:
        """Whether the bags differ from random ones along ``direction``, by Roy's test at 1%."""
        bags, values = self._bags, self._bags.rows @ direction
        values -= values.mean()
        sums = bags.sums(values)
        within = np.sum((bags.sums(values**2) - sums**2 / bags.sizes)[self._used])
        between = np.sum(self._deviations(sums[:, None]) ** 2)
        freedom, d = int(np.sum(self._sizes - 1)), len(direction)
        if self.signal() > 0:
            return bool(within > between * _largest_root(d, freedom, self._between_freedom))
        return bool(between > within * _largest_root(d, self._between_freedom, freedom))

    def _deviations(self, sums: Floats) -> Floats:
        """Each bag's mean less that of its group, times the root of the bag's size."""
        sums = sums[self._used]
        group_sums = np.array([np.bincount(self._groups, column) for column in sums.T])
        centred = sums / self._sizes[:, None] - (group_sums / self._group_sizes).T[self._groups]
        return np.asarray(np.sqrt(self._sizes)[:, None] * centred)


def _largest_root(d: int, above: int, below: int) -> float:
    """The 99th percentile of max rᵀA r / rᵀB r, for Wishart matrices with these degrees of freedom.

    This is Johnstone's Tracy-Widom approximation; the tests check it by simulation.
    """
    if below <= d:
        return float(np.finfo(float).max ** 0.25)
    total = above + below - 1
    gamma, phi = 2 * np.arcsin(np.sqrt((np.sort([d, above]) - 0.5) / total))
    spread = np.cbrt(16 / (total**2 * np.sin(phi + gamma) ** 2 * np.sin(phi) * np.sin(gamma)))
    return float(np.tan((phi + gamma) / 2) ** 2 * np.exp(TRACY_WIDOM_99 * spread))
