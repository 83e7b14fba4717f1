"""The Gaussian prior on the weights, whose strength and shape maximise the evidence."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from llpverify.algorithms.likelihood.whitening import Basis
from llpverify.problems.arrays import Floats

FLAT = 1e-8
"""The precision of the intercept: as good as none, yet the curvature stays invertible."""

LEAST_SPREAD = 1.5
"""The prior always allows log-odds this standard deviation. With equal counts, zero weights are a
local maximum of the evidence, and a weak signal would be lost in it."""

EXPONENTS = np.linspace(0, 1, 9)


@dataclass(frozen=True, eq=False)
class Prior:
    """The weight on an axis of variance e has the precision ``strength`` / e^``exponent``.

    Exponent 0 is a ridge on whitened features, which no linear map of the features changes, and
    1 is a ridge on standardised features, which distrusts the directions that hardly vary.
    """

    basis: Basis
    strength: float
    exponent: float = 0.0

    @cached_property
    def precision(self) -> Floats:
        on_axes = self.strength / self.basis.variances**self.exponent
        return np.concatenate([on_axes, [FLAT] * self.basis.intercept])

    def widened(self, factor: float) -> "Prior":
        """The prior that allows weights ``factor`` times as large."""
        return replace(self, strength=self.strength / factor**2)

    def improved(self, weights: Floats, posterior_variances: Floats, boldness: float) -> "Prior":
        """MacKay's update: Σ precision · weight² is the number of weights that the data measure.

        The strength is then divided by ``boldness``.
        """
        variances = self.basis.variances
        if not len(variances):
            return self
        axes = slice(len(variances))
        measured = (1 - self.precision * posterior_variances)[axes].clip(1e-12)
        strengths = measured.sum() / (variances ** -EXPONENTS[:, None] @ weights[axes] ** 2 + 1e-12)
        scores = measured.sum() * np.log(strengths) - EXPONENTS * (measured @ np.log(variances))
        best = np.argmax(scores)
        most = (variances ** EXPONENTS[best]).sum() / LEAST_SPREAD**2
        return Prior(self.basis, float(min(strengths[best], most) / boldness), EXPONENTS[best])
