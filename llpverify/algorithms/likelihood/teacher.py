"""A second opinion on which rows of a bag are the positive ones, where no plane fits them well.

A plane that suits the rows badly also shares out each count badly, and then learns from its own
mistakes. If a curved model explains the counts far better, the two label the rows together, and
the plane is fitted to those labels.
"""

import numpy as np
from numpy.random import Generator
from scipy.special import expit, softmax

from llpverify.algorithms.likelihood.counts import count_likelihood
from llpverify.algorithms.likelihood.data import one_row_bags
from llpverify.algorithms.likelihood.fit import Fit, Model, squares
from llpverify.algorithms.likelihood.prior import Prior
from llpverify.algorithms.likelihood.search import leaves_counts_unmet
from llpverify.algorithms.likelihood.whitening import moments, whiten
from llpverify.problems import Bags
from llpverify.problems.arrays import Floats

LANDMARKS = 128

MOST_ROWS = 50_000
"""Past this the curved model would take most of the time and memory of a fit."""

WORTH = 10.0
"""The evidence, in nats, that the curved model must add."""


def taught(fit: Fit, rng: Generator) -> Fit:
    """A fit to the labels that both models impute, or ``fit`` itself if there is no better one."""
    bags = fit.bags
    if not (leaves_counts_unmet(fit) and 2 * LANDMARKS <= len(bags.rows) <= MOST_ROWS):
        return fit
    curved = Bags(_nearness(fit, rng), bags.sizes, bags.counts)
    curved, basis = whiten(curved, moments(curved)[0], intercept=True)
    nearest = curved.rows.T @ fit.log_odds.clip(-10, 10) / len(bags.rows)
    teacher = Fit(curved, Model(nearest, Prior(basis, 1.0))).settle(15)
    if teacher.evidence < fit.evidence + WORTH:
        return fit
    log_odds = (teacher.log_odds + fit.log_odds) / 2
    positive = expit(log_odds) + count_likelihood(bags, log_odds, np.zeros(len(bags))).residual
    student = Model(fit.model.weights, fit.model.prior)
    return Fit(one_row_bags(bags.rows, positive.round()), student).settle()


def _nearness(fit: Fit, rng: Generator) -> Floats:
    """Each row's soft assignment to some random rows, by distance in the standardised features."""
    variances = fit.model.prior.basis.variances
    rows = fit.bags.rows[:, : len(variances)] * np.sqrt(variances)
    landmarks = rng.choice(rows, LANDMARKS, replace=False)
    distances = squares(rows)[:, None] - 2 * rows @ landmarks.T + squares(landmarks)
    width = max(np.median(distances.min(axis=1)), variances.sum() / 100)
    return np.asarray(softmax(-distances / width, axis=1))
