"""What a fit is measured against: the bags' reported totals, or a label for each row."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.spatial.distance import cdist

from llpverify.algorithms.likelihood import thresholds as T
from llpverify.algorithms.likelihood.counts import Totals
from llpverify.algorithms.likelihood.features import Features
from llpverify.problems import Bags
from llpverify.problems.arrays import Floats


class Reading(NamedTuple):
    """The reports in whole people, as the count likelihood needs them."""

    totals: Totals
    people: Floats  # In each bag.
    sampling: Floats  # 1/n - 1/N for n rows sampled from N: the variance of their mean.
    jacobian: float = 0.0  # What makes the likelihoods of two readings comparable.


def read(bags: Bags) -> Reading:
    """The bags as they were described. A sampled row stands for its part of the whole bag."""
    given = bags.people + (bags.people == 0)
    whole = given if bags.populations is None else np.maximum(bags.populations, given)
    heads = heads_of(bags) * np.repeat(whole / given, bags.sizes)
    # Fractional head counts are counted in units small enough for their rounding not to matter.
    is_coarse = bags.sums(np.abs(heads - np.rint(heads))) > 0.01 * whole
    units = np.where(is_coarse, np.maximum(100 * bags.sizes / whole, 1), 1)
    heads = np.rint(heads * np.repeat(units, bags.sizes)).astype(np.int64)
    people = bags.sums(heads)
    upper = bags.counts if bags.upper is None else bags.upper
    low, high = (_snapped(counts * (people / given)) for counts in (bags.counts, upper))
    sampling = 1 / given - 1 / (whole * units)
    return Reading(Totals(bags.sizes.astype(np.int64), heads, low, high), people, sampling)


def readings(bags: Bags) -> Iterator[Reading]:
    """That one and, if shares do not fit the rows, the rows as samples of much larger bags."""
    yield (first := read(bags))
    low, high = first.totals.low, first.totals.high
    unfit = (low == high) & (low % 1 > 0) & (first.people < T.LARGE_BAG)
    if unfit.any() and bags.populations is None and not bags.noisy:
        factor = np.ceil(T.LARGE_BAG / first.people.clip(1))
        second = read(replace(bags, populations=factor * bags.people))
        finer = second.people[unfit] / first.people[unfit]
        yield second._replace(jacobian=float(np.log(finer).sum()))


def heads_of(bags: Bags) -> Floats:
    return np.ones(bags.rows.shape[0]) if bags.heads is None else bags.heads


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
    reading: Reading

    @cached_property
    def rate(self) -> float:
        """About the share of positives, kept away from 0 and 1."""
        totals, people = self.reading.totals, self.reading.people
        weight = 1 / (1 + 100 * ((totals.high - totals.low) / people.clip(1)) ** 2)
        positives = np.clip(weight @ (totals.low + totals.high) / 2, 0, weight @ people)
        return float((positives + 0.5) / (weight @ people + 1))

    @cached_property
    def shares(self) -> Floats:
        """Each bag's share of positives, or the middle of its range."""
        (_, _, low, high), people, _, _ = self.reading
        return np.asarray((low + high) / 2 / people.clip(1))

    @property
    def is_balanced(self) -> bool:
        """Whether reversing all labels would change no count."""
        return bool((self.shares == 0.5).all())

    @property
    def has_one_share(self) -> bool:
        return bool(np.ptp(self.shares) < 1e-12)

    @cached_property
    def scatter(self) -> Floats:
        """The second moments over the bags of √n · (the mean row, 1, the share less the rate).

        For bags of n independent rows, the part of the rows is the identity.
        """
        basis, (totals, people, sampling, _) = self.features.basis, self.reading
        root = (people / (1 + sampling * people)) ** 0.5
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
        return bool(self.unevenness < 1 + T.UNEVEN * (2 / freedom) ** 0.5)

    @cached_property
    def make_up(self) -> Floats:
        """A few numbers a bag that describe its mean row, with a total variance of at most 1.

        They are the leading principal components of the bags' means, and Gaussian bumps on those.
        """
        basis, (totals, people, _, _) = self.features.basis, self.reading
        rank, count = basis.rank, min(basis.rank, len(people) - 1, T.CONTEXT_AXES)
        if not count:
            return np.zeros((len(people), 0))
        root, share = np.sqrt(basis.variances)[:, None], people / people.sum()

        def standardised(columns: Floats) -> Floats:
            columns = columns - share @ columns
            return np.asarray(columns / (np.sqrt(share @ (columns**2).sum(axis=1)) + 1e-6))

        mean, second = self.scatter[rank, :rank], self.scatter[:rank, :rank]
        between = (second - np.outer(mean, mean) / self.scatter[rank, rank]) * root * root.T
        axes = root * eigh(between, subset_by_index=[rank - count, rank - 1])[1]
        heads = totals.heads / np.repeat(people.clip(1), totals.sizes)
        means = standardised(self.features.bag_sums(heads, along=axes))
        places = np.unique(np.linspace(0, len(means) - 1, T.BUMPS).astype(int))
        # An eigenvector's sign is arbitrary, and must not decide where the bumps stand.
        first = means[:, -1] * np.copysign(1, share * means[:, -1] @ self.shares)
        distances = cdist(means, means[np.argsort(first)[places]], "sqeuclidean")
        bumps = T.BUMP_WEIGHT * standardised(np.exp(-distances / (2 * T.BUMP_WIDTH**2)))
        # Means that differ only by the luck of the draw say nothing about the bag.
        reliability = 1 - 1 / max(self.unevenness, 1)
        return np.asarray(np.hstack([means, bumps]) * np.sqrt(reliability / (1 + T.BUMP_WEIGHT**2)))
