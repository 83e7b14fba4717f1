"""A second opinion on the plane, where rows may have been counted under the wrong label.

Flips bias the counts, unlike the faults in ``noise``. A logistic curve can follow them only by
shifting or tilting its plane, so this curve has a floor above 0 and a ceiling below 1.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from llpverify.algorithms.likelihood.counts import count_likelihood, weighted_sums
from llpverify.algorithms.likelihood.fit import Fit, squares
from llpverify.algorithms.likelihood.search import FEW_BAGS, leaves_counts_unmet
from llpverify.problems import Bags
from llpverify.problems.arrays import Floats

MOST_ROWS = 100_000
"""Past this the curve is fitted to a part of the bags."""

ROUNDS, STEPS = 6, 12

WORTH = 8.0
"""The nats that flips must add. Without any, their two rates add about one."""


def despite_flips(fit: Fit) -> Floats | None:
    """The weights of a plane whose labels, with some flipped, explain the counts far better."""
    weights, prior, _ = fit.model
    part = np.arange(len(fit.bags)) * 0.6180339887 % 1 < MOST_ROWS / len(fit.bags.rows)
    if part.sum() < FEW_BAGS * len(weights) or not leaves_counts_unmet(fit):
        return None
    bags, before = fit.bags.select(part), float(fit.log[part].sum())
    point, prior = np.append(2 * weights, [-1, -1]), prior.widened(2)
    for done in range(ROUNDS):
        point, variances, log = _improved(bags, point, np.append(prior.precision, [0.25, 0.25]))
        if done and log < before + WORTH:
            return None
        prior = prior.improved(point[:-2], variances[:-2], 1.0)
    # The plane is the new curve's. Its steepness would ignore the flips, so that is the old one's.
    normal = slice(len(prior.basis.variances))
    old, new = np.linalg.norm(weights[normal]), np.linalg.norm(point[normal])
    return point[:-2] * float(old / (new + 1e-300))


def _improved(bags: Bags, start: Floats, precision: Floats) -> tuple[Floats, Floats, float]:
    """A better point, its posterior variances and its log-likelihood.

    L-BFGS takes a few steps, in coordinates that make the posterior round.
    """
    slopes = _Curve(bags, start).slopes()
    information = slopes.T @ slopes
    ridge = np.diag(precision + 1e-13 * information.trace())
    root = np.linalg.inv(np.linalg.cholesky(information + ridge)).T

    def loss(step: Floats) -> tuple[float, Floats]:
        point = start + root @ step
        curve = _Curve(bags, point)
        value = float(precision @ point**2 / 2 - curve.counts.log.sum())
        return value, (precision * point - curve.gradient()) @ root

    best = minimize(loss, 0 * start, jac=True, method="L-BFGS-B", options={"maxfun": STEPS})
    point = start + root @ best.x
    return point, squares(root), float(precision @ point**2 / 2 - best.fun)


class _Curve:
    """``point`` holds the weights, then the log-odds of twice each label's chance of a flip."""

    def __init__(self, bags: Bags, point: Floats) -> None:
        up, down = expit(point[-2:].clip(-15, 15)) / 2
        clean = expit(bags.rows @ point[:-2])
        p, rest = up + (1 - up - down) * clean, 1 - clean
        self.bags = bags
        log_odds = np.log(p / (1 - p))  # SciPy's logit is slower, and this is the inner loop.
        self.counts = count_likelihood(bags, log_odds, np.zeros(len(bags)))
        # The derivatives of p.
        self.by_odds = (1 - up - down) * clean * rest
        self.by_flips = rest * (up * (1 - 2 * up)), clean * (down * (2 * down - 1))

    def gradient(self) -> Floats:
        """Of the log-likelihood."""
        by_p = self.counts.residual / self.counts.spread
        by_weights = (by_p * self.by_odds) @ self.bags.rows
        return np.append(by_weights, [by_p @ each for each in self.by_flips])

    def slopes(self) -> Floats:
        """The gradient of each bag's expected count, in standard deviations of that count."""
        by_weights = weighted_sums(self.bags.rows, self.bags.sizes, self.by_odds)
        slopes = np.column_stack([by_weights, *map(self.bags.sums, self.by_flips)])
        return np.asarray(slopes / np.sqrt(self.counts.variance)[:, None])
