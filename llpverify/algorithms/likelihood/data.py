"""What a fit is measured against: the bags' reported totals, or a label for each row."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import eigh
from scipy.spatial.distance import cdist

from llpverify.algorithms.likelihood import thresholds as T
from llpverify.algorithms.likelihood.counts import Totals
from llpverify.algorithms.likelihood.features import Features, evenly, heads_of
from llpverify.algorithms.likelihood.sample import Sample
from llpverify.arrays import Floats, Ints
from llpverify.problems import Bags


def totals_of(bags: Bags) -> Totals:
    """Fractional head counts are counted in units small enough for their rounding not to matter."""
    given, heads = bags.people + (bags.people == 0), heads_of(bags)
    is_coarse = bags.sums(np.abs(heads - np.rint(heads))) > 0.01 * given
    units = np.where(is_coarse, np.maximum(100 * bags.sizes / given, 1), 1)
    heads = np.rint(heads * np.repeat(units, bags.sizes)).astype(np.int64)
    upper, factor = bags.counts if bags.upper is None else bags.upper, bags.sums(heads) / given
    low, high = (_snapped(counts * factor) for counts in (bags.counts, upper))
    return Totals(bags.sizes.astype(np.int64), heads, low, high)


def _snapped(counts: Floats) -> Floats:
    nearest = np.rint(counts)
    return np.where(np.abs(counts - nearest) <= 1e-12 * np.abs(nearest), nearest, counts)


@dataclass(frozen=True, eq=False)
class Labels:
    """Each row's share of positives, which need not be 0 or 1. Every row is its own bag."""

    features: Features
    heads: Floats
    shares: Floats

    @cached_property
    def rate(self) -> float:
        return float((self.heads @ self.shares + 0.5) / (self.heads.sum() + 1))


@dataclass(frozen=True, eq=False)
class Counts:
    """The bags' totals, and the summaries of their rows that the model and the starts need."""

    features: Features
    totals: Totals
    sizes: Floats  # The people in each bag.
    sample: Sample | None = None

    @property
    def heads(self) -> Ints:
        return self.totals.heads

    @cached_property
    def people(self) -> Floats:
        """The same in the units of ``totals``."""
        return self.features.totals(self.heads)

    @cached_property
    def kinds(self) -> tuple[Ints, Ints]:
        """One bag of each size and report, and each bag's place among those."""
        reports = np.rec.fromarrays([self.people, self.totals.low, self.totals.high])
        _, first, places = np.unique(reports, return_index=True, return_inverse=True)
        return first, places

    def some(self, step: int) -> Counts:
        """One bag in so many."""
        keep = np.zeros(len(self.sizes), bool)
        keep[evenly(len(keep), len(keep) // step)] = True
        (sizes, heads, low, high), rows = self.totals, np.repeat(keep, self.totals.sizes)
        features = Features(self.features.rows[rows], sizes[keep], self.features.basis)
        totals = Totals(sizes[keep], heads[rows], low[keep], high[keep])
        sample = self.sample and self.sample._replace(misses=self.sample.misses[keep])
        return Counts(features, totals, self.sizes[keep], sample)

    @cached_property
    def rate(self) -> float:
        """About the share of positives, kept away from 0 and 1."""
        totals, people = self.totals, self.people
        weight = 1 / (1 + 100 * ((totals.high - totals.low) / people.clip(1)) ** 2)
        positives = np.clip(weight @ (totals.low + totals.high) / 2, 0, weight @ people)
        return float((positives + 0.5) / (weight @ people + 1))

    @cached_property
    def shares(self) -> Floats:
        """Each bag's share of positives, or the middle of its range."""
        return np.asarray((self.totals.low + self.totals.high) / 2 / self.people.clip(1))

    @property
    def is_balanced(self) -> bool:
        """Whether reversing all labels would change no count."""
        return bool((self.shares == 0.5).all())

    @property
    def are_few(self) -> bool:
        """Whether the bags fall short of the usual ten observations a weight."""
        return len(self.sizes) < 10 * self.features.basis.width

    @property
    def has_one_share(self) -> bool:
        return bool(np.ptp(self.shares) < 1e-12)

    @cached_property
    def scatter(self) -> Floats:
        """The second moments over the bags of √n · (the mean row, 1, the share less the rate).

        For bags of n independent rows, the part of the rows is the identity.
        """
        basis, totals, people, root = self.features.basis, self.totals, self.people, self.sizes**0.5
        excess = root * (self.shares - (self.rate if basis.intercept else 0.5))
        values = totals.heads * np.repeat(root / people.clip(1), totals.sizes)
        extra = np.column_stack([excess] if basis.intercept else [root, excess])
        return self.features.gram(values, extra) / len(people)

    @cached_property
    def unexplained(self) -> Floats:
        """The covariance of √n · the mean row, given the bag's share."""
        rank = self.features.basis.rank
        cross, given = self.scatter[:rank, rank:], self.scatter[rank:, rank:]
        left = self.scatter[:rank, :rank] - cross @ np.linalg.pinv(given, rcond=1e-12) @ cross.T
        if not self.features.basis.intercept:  # The part of the unit variance that is mean.
            left += np.outer(self.features.basis.mean, self.features.basis.mean)
        return np.asarray(left)

    @cached_property
    def unevenness(self) -> float:
        """That variance over what independent rows give. It is 1 if only labels chose the rows."""
        m, rank = len(self.shares), self.features.basis.rank
        return float(self.unexplained.trace() * m / max((m - 2) * rank, 1))

    @property
    def is_exchangeable(self) -> bool:
        """Whether rows look independent given their labels, as the paper assumes."""
        freedom = max((len(self.shares) - 2) * self.features.basis.rank, 1)
        return bool(self.unevenness < 1 + T.SURE * (2 / freedom) ** 0.5)

    def differ_along(self, normal: Floats) -> bool:
        """Whether the bags' means differ by more than random bags' do, along a normal or overall.

        The normal may have been chosen for that, so its limit is the Marchenko–Pastur edge.
        """
        m, rank = len(self.shares), len(normal)
        along = normal @ self.between @ normal / (normal @ normal + 1e-300)
        edge = 1 + (rank**0.5 + T.SURE / 2**0.5) / m**0.5
        return bool(along > edge**2 or self.between.trace() > rank + T.SURE * (2 * rank / m) ** 0.5)

    @cached_property
    def between(self) -> Floats:
        """The covariance of √n · the mean row."""
        rank, scatter = self.features.basis.rank, self.scatter
        mean = scatter[rank, :rank]
        return np.asarray(scatter[:rank, :rank] - np.outer(mean, mean) / scatter[rank, rank])

    @cached_property
    def make_up(self) -> Floats:
        """A few numbers a bag that describe its mean row, with a total variance of at most 1.

        They are Gaussian bumps on the leading principal components of the bags' means.
        """
        basis, totals, people = self.features.basis, self.totals, self.people
        rank, count = basis.rank, min(basis.rank, len(people) - 1, T.STAND_INS)
        if not count:
            return np.zeros((len(people), 0))
        root, share = np.sqrt(basis.variances)[:, None], people / people.sum()

        def standardised(columns: Floats) -> Floats:
            columns = columns - share @ columns
            return np.asarray(columns / (np.sqrt(share @ (columns**2).sum(axis=1)) + 1e-6))

        between = self.between * root * root.T
        axes = root * eigh(between, subset_by_index=[rank - count, rank - 1])[1]
        heads = totals.heads / np.repeat(people.clip(1), totals.sizes)
        means = standardised(self.features.bag_sums(heads, along=axes))
        places = np.unique(np.linspace(0, len(means) - 1, T.STAND_INS).astype(int))
        # An eigenvector's sign is arbitrary, and must not decide where the bumps stand.
        first = means[:, -1] * np.copysign(1, share @ means[:, -1] ** 3)
        distances = cdist(means, means[np.argsort(first)[places]], "sqeuclidean")
        bumps = standardised(np.exp(-distances / (2 * T.BEND**2)))
        # Means that differ only by the luck of the draw say nothing about the bag.
        reliability = 1 - 1 / max(self.unevenness, 1)
        reliability *= self.sample.reliabilities.max() if self.sample else 1
        return np.asarray(bumps * np.sqrt(reliability))
