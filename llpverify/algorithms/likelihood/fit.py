"""A logistic model of the rows set against some bags' counts, and the step that improves it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from llpverify.algorithms.likelihood.counts import count_likelihood, row_sums
from llpverify.algorithms.likelihood.noise import Noise
from llpverify.algorithms.likelihood.prior import Prior
from llpverify.problems import Bags
from llpverify.problems.arrays import Floats

SETTLED = 0.02
"""A step that gains fewer nats moves the weights by under a fifth of their standard error."""


class Model(NamedTuple):
    weights: Floats
    prior: Prior
    noise: Noise = Noise()


class Fit:
    """``model`` on ``bags``. ``log`` holds the log-probability of each bag's count."""

    def __init__(self, bags: Bags, model: Model, log_odds: Floats | None = None) -> None:
        self.bags, self.model, self.settled = bags, model, False
        self.log_odds = bags.rows @ model.weights if log_odds is None else log_odds
        self.counts = count_likelihood(bags, self.log_odds, model.noise.variance(bags.sizes))
        self.log, self._tame = model.noise.mix(self.counts.log, bags.sizes)

    @cached_property
    def _derivatives(self) -> tuple[Floats, Floats, Floats]:
        """The gradient, Fisher's information in the expected counts, and its rank-one terms."""
        scores, slopes = row_sums(self.bags, self.counts)
        slopes *= np.sqrt(self._tame / self.counts.variance)[:, None]
        return self._tame @ scores, slopes.T @ slopes, slopes

    def _curvature(self, prior: Prior) -> Floats:
        information = self._derivatives[1]
        return information + np.diag(prior.precision + 1e-13 * information.trace())

    @cached_property
    def covariance(self) -> Floats:
        """Of the weights, by Laplace's approximation."""
        return np.asarray(np.linalg.inv(self._curvature(self.model.prior)), dtype=np.float64)

    def doubt(self, vectors: Floats) -> Floats:
        """The posterior variance of the product of the weights with each of the vectors."""
        return np.asarray(np.einsum("ij,ij->i", vectors @ self.covariance, vectors).clip(0))

    @cached_property
    def evidence(self) -> float:
        """The log-probability of the counts with the weights integrated out, likewise."""
        prior = self.model.prior
        occam = np.linalg.slogdet(self._curvature(prior))[1] - np.log(prior.precision).sum()
        return self._objective(prior) - float(occam) / 2

    def _objective(self, prior: Prior) -> float:
        return float(self.log.sum() - prior.precision @ self.model.weights**2 / 2)

    def step(self, boldness: float = 1.0) -> "Fit":
        """Update the prior, then the weights by Fisher scoring, then the noise if there is any.

        As the fit improves the prior weakens, so the plane sharpens no faster than it is located.
        """
        weights, prior, noise = self.model
        prior = prior.improved(weights, self.covariance, boldness)
        gradient = self._derivatives[0] - prior.precision * weights
        direction = np.linalg.solve(self._curvature(prior), gradient)
        slope, before = float(gradient @ direction), self._objective(prior)
        change, length = self.bags.rows @ direction, 1.0
        for _ in range(20):
            model = Model(weights + length * direction, prior, noise)
            fit = Fit(self.bags, model, self.log_odds + length * change)
            gain = fit._objective(prior) - before
            if gain >= 0.2 * length * slope or length * slope < SETTLED / 10:
                break
            length *= min(max(0.5 / (1 - gain / (length * slope)), 0.1), 0.6)
        if any(noise):
            quieter = fit.with_better_noise()
            gain += abs(quieter.log.sum() - fit.log.sum())
            fit = quieter
        fit.settled = gain < SETTLED
        return fit

    def with_better_noise(self) -> "Fit":
        fitted = self.doubt(self._derivatives[2]) * self.counts.variance
        noise = self.model.noise.improved(self.bags.sizes, self.counts, self._tame, fitted)
        return Fit(self.bags, self.model._replace(noise=noise), self.log_odds)

    def settle(self, most_steps: int = 60) -> "Fit":
        fit = self
        for _ in range(most_steps):
            if fit.settled:
                break
            fit = fit.step()
        return fit
