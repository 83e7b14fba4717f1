"""A bag's own effect: one Gaussian number, added to the log-odds of all its rows."""

import math

import numpy as np

from llpverify.algorithms.likelihood.compiled import compiled
from llpverify.algorithms.likelihood.counts import Terms, Totals, count_likelihood
from llpverify.problems.arrays import Floats, Ints

POINTS, WEIGHTS = np.polynomial.hermite_e.hermegauss(5)


def with_effects(totals: Totals, log_odds: Floats, noise: float, variances: Floats) -> Terms:
    """``count_likelihood`` with the effects integrated out, by adaptive Gauss–Hermite quadrature.

    Laplace's approximation, which is the rule with one point, fails on small bags with rare
    positives.
    """
    sizes, starts = totals.sizes, np.cumsum(totals.sizes) - totals.sizes
    mode, width = likeliest_effects(totals, log_odds, noise, variances)
    effects = mode + width * POINTS[:, None]
    nodes = [count_likelihood(totals, log_odds + np.repeat(u, sizes), noise) for u in effects]
    rule = np.log(WEIGHTS / WEIGHTS.sum()) + POINTS**2 / 2
    logs = np.array([node.log for node in nodes]) + rule[:, None] - effects**2 / (2 * variances)
    top = logs.max(axis=0)
    shares = np.exp(logs - top)
    mass = shares.sum(axis=0)
    shares /= mass
    by_noise, residual, spread = np.zeros(len(sizes)), *np.zeros((2, len(log_odds)))
    for share, node in zip(shares, nodes, strict=True):
        by_row = np.repeat(share, sizes)
        by_noise += share * node.by_noise
        residual += by_row * node.residual
        spread += by_row * node.spread

    # The slope and the curvature in a shift of the whole bag follow from the effect's posterior
    # (Stein's identity). They stay accurate where a wide range has edges between two points.
    mean = (shares * effects).sum(axis=0)
    curvature = (1 - (shares * (effects - mean) ** 2).sum(axis=0) / variances).clip(0) / variances
    total = np.add.reduceat(spread, starts) + 1e-9
    lack = mean / variances - np.add.reduceat(residual, starts)
    residual += spread * np.repeat(lack / total, sizes)
    log = top + np.log(mass * width / np.sqrt(variances))
    return Terms(log, curvature / total**2, by_noise, residual, spread)


def likeliest_effects(
    totals: Totals, log_odds: Floats, noise: float, variances: Floats
) -> tuple[Floats, Floats]:
    """About the mode and the standard deviation of each effect, given the bag's report."""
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
