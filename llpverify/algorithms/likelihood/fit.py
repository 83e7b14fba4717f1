"""A logistic model of the rows set against some bags' counts, and the step that improves it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.special import ndtr

from llpverify.algorithms.likelihood.counts import count_likelihood, weighted_sums
from llpverify.algorithms.likelihood.data import sample_rows
from llpverify.algorithms.likelihood.noise import Noise
from llpverify.algorithms.likelihood.prior import Prior
from llpverify.problems import Bags
from llpverify.problems.arrays import Floats

SETTLED = 0.004
"""A step that gains fewer nats a weight moves each by under a tenth of its standard error."""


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
        self.log, self.tame = model.noise.mix(self.counts.log, bags.sizes)

    def residuals(self) -> Floats:
        """The derivative of the log-likelihood by each row's log-odds."""
        if not self.model.noise.wild:
            return self.counts.residual
        return self.counts.residual * np.repeat(self.tame, self.bags.sizes)

    def slopes(self) -> Floats:
        """The gradient of each bag's expected count, in standard deviations of that count."""
        slopes = weighted_sums(self.bags.rows, self.bags.sizes, self.counts.spread)
        slopes *= np.sqrt(self.tame / self.counts.variance)[:, None]
        return slopes

    @cached_property
    def _information(self) -> Floats:
        """Fisher's, in the expected counts. For bags of one row it is the logistic Hessian."""
        slopes = self.slopes()
        return slopes.T @ slopes

    def _cholesky(self, prior: Prior) -> Floats:
        """The upper factor of the posterior's precision, which rounding cannot make indefinite."""
        precision = self._information + np.diag(prior.precision + 1e-13 * self._information.trace())
        return np.asarray(lapack.dpotrf(precision.T, overwrite_a=True)[0])

    @cached_property
    def root(self) -> Floats:
        """root @ root.T is the posterior covariance of the weights, by Laplace's approximation."""
        return np.asarray(lapack.dtrtri(self._cholesky(self.model.prior), overwrite_c=True)[0])

    @cached_property
    def evidence(self) -> float:
        """The log-probability of the counts with the weights integrated out, likewise."""
        prior = self.model.prior
        occam = np.log(self.root.diagonal() * np.sqrt(prior.precision)).sum()
        return self._objective(prior) + float(occam)

    def hold_on_scale(self) -> tuple[float, float]:
        """The precision that the counts, and the prior, give to a factor on all the weights."""
        weights, prior, _ = self.model
        return float(weights @ self._information @ weights), float(prior.precision @ weights**2)

    def unsettled_share(self) -> float:
        """The expected share of rows that a draw from the posterior labels differently."""
        sample = sample_rows(self.bags)
        spread = np.sqrt(self.doubt(sample) + 1e-300)
        return float(ndtr(-np.abs(sample @ self.model.weights) / spread).mean())

    def doubt(self, vectors: Floats) -> Floats:
        """The posterior variance of each vector @ weights, less what only rescales the weights."""
        rescaling = (vectors @ self.model.weights) ** 2 / (sum(self.hold_on_scale()) + 1e-300)
        return np.asarray((squares(vectors @ self.root) - rescaling).clip(0))

    def _objective(self, prior: Prior) -> float:
        return float(self.log.sum() - prior.precision @ self.model.weights**2 / 2)

    def step(self, boldness: float = 1.0) -> "Fit":
        """Update the prior, then the weights by Fisher scoring, then the noise if there is any.

        As the fit improves the prior weakens, so the plane sharpens no faster than it is located.
        """
        weights, prior, noise = self.model
        prior = prior.improved(weights, squares(self.root), boldness)
        rows = self.bags.rows
        gradient = weighted_sums(rows, np.array([len(rows)]), self.residuals())[0]
        gradient -= prior.precision * weights
        direction = lapack.dpotrs(self._cholesky(prior), gradient)[0]
        slope, before = float(gradient @ direction), self._objective(prior)
        change, length = rows @ direction, 1.0
        for _ in range(40):
            model = Model(weights + length * direction, prior, noise)
            fit = Fit(self.bags, model, self.log_odds + length * change)
            fit = fit.levelled(lack=before + 0.2 * length * slope - fit._objective(prior))
            gain = fit._objective(prior) - before
            if gain >= 0.2 * length * slope or length * slope < SETTLED:
                break
            length *= min(max(0.5 / (1 - gain / (length * slope)), 0.1), 0.6)
        if any(noise):
            better = fit.with_better_noise()
            fit, gain = better, gain + abs(better.log.sum() - fit.log.sum())
        fit.settled = gain < SETTLED * len(weights)
        return fit

    def levelled(self, lack: float) -> "Fit":
        """Raise or lower all log-odds, if that makes up a good part of ``lack`` nats.

        Large bags fix the mean count so tightly that the good weights lie in a narrow, curved
        valley. This brings a step that has left the valley back into it.
        """
        if lack <= 0:
            return self
        level = self.model.prior.basis.level
        lift = self.bags.rows @ level
        slope = self.residuals() @ lift
        curvature = self.bags.sums(self.counts.spread * lift) ** 2 @ (
            self.tame / self.counts.variance
        )
        if not lack * curvature < slope**2 < 4 * curvature**2:
            return self
        model = self.model._replace(weights=self.model.weights + slope / curvature * level)
        fit = Fit(self.bags, model, self.log_odds + slope / curvature * lift)
        return max(self, fit, key=lambda each: each._objective(model.prior))

    def settle(self, most_steps: int = 40, boldness: float = 1.0) -> "Fit":
        fit = self
        for _ in range(most_steps):
            fit = fit.step(boldness)
            if fit.settled:
                break
        return fit

    def with_better_noise(self) -> "Fit":
        leverage = squares(self.slopes() @ self.root)
        noise = self.model.noise.improved(self.bags.sizes, self.counts, self.tame, leverage)
        return Fit(self.bags, self.model._replace(noise=noise), self.log_odds)

    def with_noise(self) -> "Fit":
        """A first estimate of all three kinds of noise, which each later step then improves."""
        model = self.with_better_noise().with_better_noise().model
        model = model._replace(noise=model.noise._replace(wild=0.01))
        return Fit(self.bags, model, self.log_odds)


def squares(vectors: Floats) -> Floats:
    """The squared length of each vector."""
    return np.asarray(np.einsum("ij,ij->i", vectors, vectors))
