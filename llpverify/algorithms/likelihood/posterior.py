"""Each row's chance of being positive, given its bag's reported total."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import expit, ndtri

from llpverify.algorithms.likelihood.counts import Totals, count_likelihood
from llpverify.algorithms.likelihood.data import totals_of
from llpverify.algorithms.likelihood.effects import likeliest_shifts
from llpverify.algorithms.likelihood.features import heads_of
from llpverify.algorithms.likelihood.model import as_counted
from llpverify.algorithms.likelihood.sample import completed
from llpverify.arrays import Floats, Ints
from llpverify.problems import Bags


class Gaussian(NamedTuple):
    """A distribution for a plane: its normal and then its offset are ``mean + root @ N(0, I)``."""

    mean: Floats
    root: Floats

    def draws(self, count: int, rng: Generator) -> Floats:
        """A Latin hypercube, whose quantiles are steadier than those of independent draws."""
        points = np.tile(ndtri((np.arange(count) + 0.5) / count), (self.root.shape[1], 1))
        return np.asarray(self.mean + (self.root @ rng.permuted(points, axis=1)).T)


class RowModel(NamedTuple):
    """What shares out a bag's total among its rows. It holds none of the training data."""

    plane: Gaussian  # The log-odds within a bag.
    moderation: float  # The factor on them that stands in for an average over ``plane``.
    limits: Floats
    effect: float
    noise: float

    def chances(self, bags: Bags) -> Floats:
        bags, given, _ = completed(bags)
        chances = self._given(bags, totals_of(bags), self.moderation * self.plane.mean)
        return self._onto_counts(bags, chances, chances).clip(0, 1)[given]

    def draws(self, bags: Bags, count: int, rng: Generator) -> Floats:
        """The share of each row's people who are positive, under each of some draws of the plane.

        The people's own luck is drawn too, as binomials.
        """
        result, (bags, given, _) = np.empty((count, bags.rows.shape[0])), completed(bags)
        totals, heads = totals_of(bags), heads_of(bags)
        people = np.maximum(np.rint(heads), 1)
        for row, plane in zip(result, self.plane.draws(count, rng), strict=True):
            chances = self._given(bags, totals, plane)
            luck = rng.binomial(people.astype(np.int64), chances) / people - chances
            luck *= np.sqrt(hajek_factor(bags.sizes, heads, chances))
            row[:] = self._onto_counts(bags, chances + luck, chances)[given]
        return result

    def _onto_counts(self, bags: Bags, shares: Floats, chances: Floats) -> Floats:
        """Move the rows of each bag with an exact count, by their variances, until they meet it."""
        heads, spread = heads_of(bags), chances * (1 - chances)
        is_exact = (bags.upper is None or bags.upper == bags.counts) & (not self.noise)
        lack = is_exact * (bags.counts - bags.sums(heads * shares))
        moves = lack / (bags.sums(heads * spread) + 1e-9)
        return np.asarray(shares + spread * np.repeat(moves, bags.sizes))

    def _given(self, bags: Bags, totals: Totals, plane: Floats) -> Floats:
        log_odds = bags.rows @ plane[:-1] + plane[-1]
        if self.limits[0] > 0:
            log_odds = as_counted(log_odds, self.limits)
        return given_totals(totals, log_odds, self.effect, self.noise)


def hajek_factor(sizes: Ints, heads: Floats, chances: Floats) -> Floats:
    """The factor on independent labels' variances that makes up for pinning their sum (Hájek)."""
    spread, starts = chances * (1 - chances), np.cumsum(sizes) - sizes
    first, second = (np.add.reduceat(heads * each, starts) for each in (spread, spread**2))
    return np.repeat(1 / (1 - second / (first + 1e-12) ** 2).clip(0.25), sizes)


def given_totals(totals: Totals, log_odds: Floats, effect: float, noise: float) -> Floats:
    """Without noise, the chances of a bag add up to its count, even a fractional one."""
    sizes, heads, low, high = totals
    is_exact = (low == high) & (not noise)
    # An exact count makes a shift of the whole bag irrelevant, so the bag is moved onto it. A range
    # gets about the likeliest effect, and log-odds at which a flip is still likelier than noise.
    variances = np.where(is_exact, 1e12, effect + 1e-12)
    if not (noise or is_exact.all()):
        log_odds = np.where(np.repeat(is_exact, sizes), log_odds, log_odds.clip(-10, 10))
    effects, _ = likeliest_shifts(totals, log_odds, noise, variances)
    log_odds = log_odds + np.repeat(effects, sizes)
    part, below = np.where(is_exact, low % 1, 0), np.where(is_exact, np.floor(low), low)

    def residuals(counts: Floats) -> Floats:
        reports = Totals(sizes, heads, counts, np.where(is_exact, counts, high))
        return count_likelihood(reports, log_odds, noise).residual

    residual = residuals(below)
    if part.any():
        residual += np.repeat(part, sizes) * (residuals(below + (part > 0)) - residual)
    chances = (expit(log_odds) + residual / heads.clip(1)).clip(0, 1)
    people = np.add.reduceat(heads, np.cumsum(sizes) - sizes)
    is_fixed = np.repeat(is_exact & ((low == 0) | (low == people)), sizes)
    return np.where(is_fixed, np.repeat(low > 0, sizes), chances)
