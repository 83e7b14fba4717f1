"""The log-probability of counts, by chance and under a fit that has not seen them."""

import numpy as np
from scipy.special import betaln, expit, logit

from llpverify.algorithms.likelihood.counts import count_likelihood, weighted_sums
from llpverify.algorithms.likelihood.data import is_labelled, positive_share
from llpverify.algorithms.likelihood.fit import Fit, Model
from llpverify.algorithms.likelihood.prior import Prior
from llpverify.algorithms.likelihood.whitening import Basis
from llpverify.problems import Bags
from llpverify.problems.arrays import Floats

CONCENTRATIONS = np.geomspace(1e-3, 100, 16)
SLOPES = (1, 2, 4, 8)

GRID_BAGS = 2000
"""The beta-binomial's grid, and chance's noise, are searched on about this many bags."""


def by_chance(bags: Bags) -> Floats:
    """Under the best model that ignores the features: binomial, noisy or beta-binomial.

    It is fitted to these very bags, which can only favour chance.
    """
    blind = Bags(np.ones((len(bags.rows), 1)), bags.sizes, bags.counts)
    nothing = Basis(np.zeros(0), np.zeros((0, 0)), np.zeros(0), True, np.zeros(0))
    exact = Fit(blind, Model(logit([positive_share(bags)]), Prior(nothing, 1.0)))
    if not any(exact.with_better_noise().model.noise):
        return exact.log
    lumpy = _lumpy(bags, np.zeros(len(bags)), bags, np.zeros(len(bags)))[1]
    return max(exact.log, _noisy(exact).log, lumpy, key=np.sum)


def _noisy(exact: Fit) -> Fit:
    """The blind fit with noise. Where bags abound, all but the last steps see an even sample."""
    bags, step = exact.bags, len(exact.bags) // GRID_BAGS
    if step < 2:
        return exact.with_noise().settle()
    part = np.lexsort((bags.counts, bags.sizes)).argsort() % step == step // 2
    return Fit(bags, Fit(bags.select(part), exact.model).with_noise().settle().model).settle(3)


def by_fit(fit: Fit, unseen: Bags) -> Floats:
    """Under the fit: half as it stands, and half allowing for the doubt in its weights."""
    weights, _, noise = fit.model
    log_odds = unseen.rows @ weights / np.sqrt(1 + np.pi / 8 * fit.doubt(unseen.rows))
    if any(noise) or (is_labelled(fit.bags) and fit.bags.sizes.max() > 1):
        # Counts that crowd at 0 and at the bag's size need chance's own family to beat chance.
        seen_log, log = _lumpy(
            fit.bags, _odds(fit.bags, fit.log_odds), unseen, _odds(unseen, log_odds)
        )
        if seen_log > fit.log.mean():
            return log
    variance = noise.variance(unseen.sizes)
    # An error in the weights moves the rows of a bag together, which adds to its count's noise.
    spread = count_likelihood(unseen, log_odds, variance).spread
    slopes = weighted_sums(unseen.rows, unseen.sizes, spread)
    variance += fit.doubt(slopes) * (1 - 1 / unseen.sizes)
    wary = noise.mix(count_likelihood(unseen, log_odds, variance).log, unseen.sizes)[0]
    # Where a gap parts the classes, Laplace's approximation overstates that doubt many times over.
    return np.asarray(np.logaddexp(wary, Fit(unseen, fit.model).log) - np.log(2))


def _odds(bags: Bags, log_odds: Floats) -> Floats:
    """The log-odds of each bag's expected proportion."""
    return np.asarray(logit((bags.sums(expit(log_odds)) + 0.25) / (bags.sizes + 0.5)))


def _lumpy(seen: Bags, seen_odds: Floats, unseen: Bags, odds: Floats) -> tuple[float, Floats]:
    """A beta-binomial whose mean follows the odds: its mean fit where seen, and its forecast."""
    base, centre = logit(np.mean(seen.counts / seen.sizes).clip(1e-9, 1 - 1e-9)), seen_odds.mean()

    def log(bags: Bags, x: Floats, slope: float, concentration: float, step: int = 1) -> Floats:
        q, k, z = bags.sizes[::step], bags.counts[::step], base + slope * (x[::step] - centre)
        a, b = concentration * expit(z), concentration * expit(-z)
        ways = -betaln(k + 1, q - k + 1) - np.log1p(q)
        return np.asarray(ways + betaln(k + a, q - k + b) - betaln(a, b))

    best, slope, concentration = max(
        (log(seen, seen_odds, slope, each, 1 + len(seen) // GRID_BAGS).mean(), slope, each)
        for slope in (SLOPES if seen_odds.any() else [0])
        for each in CONCENTRATIONS
    )
    return float(best), log(unseen, odds, slope, concentration)
