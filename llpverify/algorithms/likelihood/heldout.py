"""The check on bags that a fit has not seen."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.likelihood.counts import count_likelihood, row_sums
from llpverify.algorithms.likelihood.fit import Fit, Model
from llpverify.algorithms.likelihood.noise import Noise
from llpverify.algorithms.likelihood.prior import Prior
from llpverify.algorithms.likelihood.starts import positive_share
from llpverify.algorithms.likelihood.whitening import Basis
from llpverify.problems import Bags
from llpverify.problems.arrays import Bools, Floats

FOLDS = 8
HEDGE = 0.02
"""The share of each forecast that is left to chance, so that one bag costs at most 3.9 nats."""


class Gain(NamedTuple):
    """Log-probability of held-out counts above that under chance, in nats a bag."""

    mean: float
    error: float
    bags: int

    @classmethod
    def of(cls, gains: Floats) -> "Gain":
        if len(gains) < 2:
            return cls(0.0, 0.0, 0)
        return cls(float(gains.mean()), float(gains.std(ddof=1) / len(gains) ** 0.5), len(gains))

    def exceeds(self, errors: float) -> bool:
        """Whether the gain is that many standard errors, and as many nats as that would imply."""
        return self.mean > errors * self.error and self.mean * self.bags > errors**2 / 2 + 2


def folds(m: int, rng: Generator) -> Iterator[Bools]:
    """Which bags each fold holds out."""
    fold = rng.permutation(m) % FOLDS
    return (fold == number for number in range(min(m, FOLDS)))


def chance(bags: Bags) -> Floats:
    """The log-probability of each count under the best model that ignores the features.

    It is fitted to these very bags, noise included, which can only favour chance.
    """
    share = positive_share(bags)
    blind = Bags(np.ones((len(bags.rows), 1)), bags.sizes, bags.counts)
    prior = Prior(Basis(np.zeros(0), np.zeros((0, 0)), np.zeros(0), True), 1.0)
    exact = Fit(blind, Model(np.log([share / (1 - share)]), prior))
    noisy = exact.with_better_noise()
    if any(noisy.model.noise):
        noisy = Fit(blind, noisy.model._replace(noise=Noise(*noisy.model.noise[:2], 0.01))).settle()
    return max(exact.log, noisy.log, key=np.sum)


def gains(fit: Fit, unseen: Bags, by_chance: Floats) -> Floats:
    """The gain on each unseen bag, of a forecast that allows for the doubt in the weights."""
    weights, _, noise = fit.model
    log_odds = unseen.rows @ weights / np.sqrt(1 + np.pi / 8 * fit.doubt(unseen.rows))
    variance = noise.variance(unseen.sizes)
    slopes = row_sums(unseen, count_likelihood(unseen, log_odds, variance))[1]
    variance += fit.doubt(slopes) * (1 - 1 / unseen.sizes)
    log = noise.mix(count_likelihood(unseen, log_odds, variance).log, unseen.sizes)[0]
    return np.asarray(np.logaddexp(np.log1p(-HEDGE) + log - by_chance, np.log(HEDGE)))
