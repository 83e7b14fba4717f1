"""The last choice of the penalty, by how well each bag is predicted when it is left out."""

import numpy as np

from llpverify.algorithms.likelihood.counts import CERTAIN, count_likelihood, weighted_sums
from llpverify.algorithms.likelihood.fit import Fit, squares
from llpverify.problems import Bags
from llpverify.problems.arrays import Floats

CAUTIOUS, BOLD, BOLDEST = 0.7, 1.4, 3.0
"""Divisors of the penalty that maximises the evidence."""


def final_weights(fit: Fit) -> Floats:
    """The evidence asks for too little penalty where labels are noisy, and too much where not.

    If the bold fit predicts best, the rows look separable. A still bolder one then places the
    plane better, though its odds are overconfident, so it takes the scale of the bold one.
    """
    by_counts, by_prior = fit.hold_on_scale()
    if by_prior < 0.01 * by_counts:  # No such change of the penalty would matter.
        return fit.model.weights
    fit = _near_plane(fit)
    bold = fit.settle(boldness=BOLD)
    best = max([fit, fit.settle(boldness=CAUTIOUS), bold], key=left_out)
    if best is not bold:
        return best.model.weights
    weights = bold.settle(boldness=BOLDEST).model.weights
    return weights * float(np.linalg.norm(bold.model.weights) / (np.linalg.norm(weights) + 1e-300))


def _near_plane(fit: Fit) -> Fit:
    """The same fit without the rows that are too far from the plane to come near it now."""
    bags, far = fit.bags, np.abs(fit.log_odds) > 3 * CERTAIN
    if any(fit.model.noise) or not 0.5 < far.mean() < 1:  # Noise depends on the bags' true sizes.
        return fit
    sizes = bags.sizes - bags.sums(far).astype(np.int64)
    counts = bags.counts - bags.sums(far & (fit.log_odds > 0))
    return Fit(Bags(bags.rows[~far], sizes[sizes > 0], counts[sizes > 0]), fit.model)


def left_out(fit: Fit) -> float:
    """The log-probability of the counts, each after one Newton step that takes its bag away."""
    bags, noise = fit.bags, fit.model.noise
    pull = weighted_sums(bags.rows, bags.sizes, fit.residuals()) @ fit.root
    slopes = fit.slopes() @ fit.root
    slopes *= (np.einsum("ij,ij->i", slopes, pull) / (1 - squares(slopes)).clip(1e-6))[:, None]
    shifts = np.repeat((pull + slopes) @ fit.root.T, bags.sizes, axis=0)
    log_odds = fit.log_odds - np.einsum("ij,ij->i", bags.rows, shifts)
    log = count_likelihood(bags, log_odds, noise.variance(bags.sizes)).log
    return float(noise.mix(log, bags.sizes)[0].sum())
