"""A bag's own effect: a Gaussian number, added to the log-odds of the bag's expected share.

All the bag's rows move by the one amount that gives that share. The usual mixed model adds the
effect to each row's log-odds instead. Then the shape of the shares' distribution, which is never
quite the assumed one, seems to reveal the rows' weights, with great and false confidence.
"""

import math
from functools import cache

import numpy as np
from scipy.special import expit

from llpverify.algorithms.likelihood.compiled import compiled
from llpverify.algorithms.likelihood.counts import Terms, Totals, count_likelihood
from llpverify.arrays import Floats, Ints


def with_effects(totals: Totals, log_odds: Floats, noise: float, variances: Floats) -> Terms:
    """``count_likelihood`` with the effects integrated out, by adaptive Gauss–Hermite quadrature.

    A large effect on a small bag has a skewed posterior, which takes more points.
    """
    sizes, heads, starts = totals.sizes, totals.heads, np.cumsum(totals.sizes) - totals.sizes
    points, log_weights = _rule(5 if variances.max() < 1 else 15)
    spread = heads * expit(log_odds) * expit(-log_odds)
    (level,), (stretch,) = _shares(log_odds, sizes, heads, np.zeros((1, len(sizes))))
    mode, width = likeliest_shifts(totals, log_odds, noise, variances / stretch.clip(0.05) ** 2)
    shifts = mode + width * points[:, None]
    levels, jacobians = _shares(log_odds, sizes, heads, shifts)
    effects = levels - level
    priors = log_weights[:, None] + np.log(jacobians * width / np.sqrt(variances))
    priors -= effects**2 / (2 * variances)

    # Running averages over the points, each weighted by its share of the posterior so far.
    log, residual = np.full(len(sizes), -np.inf), np.zeros(len(log_odds))
    averages = np.zeros((3, len(sizes)))
    for shift, effect, prior in zip(shifts, effects, priors, strict=True):
        point = count_likelihood(totals, log_odds + np.repeat(shift, sizes), noise)
        log = np.logaddexp(log, point.log + prior)
        share = np.exp(point.log + prior - log)
        averages += share * (np.array([effect, effect**2, point.by_noise]) - averages)
        # At a given share, a row can only rise if the others fall.
        surplus, total = (np.add.reduceat(each, starts) for each in (point.residual, point.spread))
        moved = point.residual - point.spread * np.repeat(surplus / (total + 1e-9), sizes)
        residual += np.repeat(share, sizes) * (moved - residual)

    # The slope and the curvature in the share follow from the effect's posterior (Stein's lemma).
    mean, square, by_noise = averages
    curvature = (1 - (square - mean**2) / variances).clip(0) / variances
    by_count = stretch / (np.add.reduceat(spread, starts) + 1e-9)
    residual += spread * np.repeat(mean / variances * by_count, sizes)
    return Terms(log, curvature * by_count**2, by_noise, residual, spread, stretch)


@cache
def _rule(count: int) -> tuple[Floats, Floats]:
    points, weights = np.polynomial.hermite_e.hermegauss(count)
    return points, np.log(weights / weights.sum()) + points**2 / 2


@compiled
def _shares(z: Floats, sizes: Ints, heads: Ints, shifts: Floats) -> tuple[Floats, Floats]:
    """For each shift of each bag: the log-odds of its expected share, and their derivative."""
    levels, slopes = np.empty(shifts.shape), np.empty(shifts.shape)
    stop = 0
    for j in range(len(sizes)):
        start, stop = stop, stop + sizes[j]
        for a in range(len(shifts)):
            positive = negative = 1e-6
            total = 1e-12
            for i in range(start, stop):
                odds = math.exp(min(z[i] + shifts[a, j], 300.0))
                rest = 1 / (1 + odds)
                positive += heads[i] * (odds * rest)
                negative += heads[i] * rest
                total += heads[i] * (odds * rest) * rest
            levels[a, j] = math.log(positive / negative)
            slopes[a, j] = total * (1 / positive + 1 / negative)
    return levels, slopes


def likeliest_shifts(
    totals: Totals, log_odds: Floats, noise: float, variances: Floats
) -> tuple[Floats, Floats]:
    """About the mode and the standard deviation of each bag's Gaussian shift, given its report."""
    mode, width = np.empty((2, len(variances)))
    _modes(log_odds, *totals, noise, variances, mode, width)
    return mode, width


@compiled
def _modes(
    z: Floats,
    sizes: Ints,
    heads: Ints,
    lows: Floats,
    highs: Floats,
    noise: float,
    variances: Floats,
    mode: Floats,
    width: Floats,
) -> None:
    """Newton's method within a bracket. A range counts as its middle, measured with noise."""
    stop = 0
    for j in range(len(sizes)):
        start, stop = stop, stop + sizes[j]
        target, blur = (lows[j] + highs[j]) / 2, noise + (highs[j] - lows[j]) ** 2 / 3
        u, curvature, reach, low, high = 0.0, 1.0, 2.0, -np.inf, np.inf
        for _ in range(200):
            mean, spread = 0.0, 1e-12
            for i in range(start, stop):
                p = 1 / (1 + math.exp(min(-z[i] - u, 700.0)))
                mean, spread = mean + heads[i] * p, spread + heads[i] * p * (1 - p)
            trust = spread / (spread + blur)
            slope = trust * (target - mean) - u / variances[j]
            curvature = trust * spread + 1 / variances[j]
            if slope * slope < 1e-3 * curvature:
                u += slope / curvature
                break
            low, high = (u, high) if slope > 0 else (low, u)
            u, reach = u + min(max(slope / curvature, -reach), reach), 2 * reach
            if not low < u < high:
                u = (low + high) / 2
        mode[j], width[j] = u, 1 / math.sqrt(curvature)
