"""Where Algorithm 4 puts its threshold, given the angle of its normal.

Arrays have one row for each angle, and one column for each threshold τ. Here ℓ ≥ 0.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from theory._domain import Floats, floats
from theory.sharp.counts import Sides, log_count, sides

_CHERNOFF_VARIANCE = 0.2636
"""The variance of the point where Brownian motion minus t² peaks."""

_NEGLIGIBLE = -28.0


@dataclass(frozen=True)
class Search:
    """The search among m bags for the τ that leaves ``count`` rows above it in the most bags.

    ``count`` is k for the right sign of the normal, and q - k for the wrong one.
    """

    angle: Floats
    m: float
    q: int
    k: int
    ell: float
    count: int

    def sides(self, tau: Floats) -> Sides:
        return sides(self.angle, self.ell, tau)

    def log_satisfied(self, at: Sides, also: Sides | None = None) -> Floats:
        """The log of the chance that a bag is satisfied at one threshold, or at both of two."""
        at = at if also is None else Sides(*map(np.minimum, at, also))
        return log_count(at, self.q, self.k, self.count)

    @cached_property
    def peak(self) -> Floats:
        """The threshold that is likeliest to satisfy a bag, found on ever finer grids."""
        centre, unit = self.ell * np.cos(self.angle), np.sin(self.angle)
        low, high = np.arcsinh((-6 - centre) / unit), np.arcsinh(6 / unit)
        for _ in range(8):
            step = (high - low) / 12
            grid = low + step * np.arange(13)
            chance = self.log_satisfied(self.sides(centre + unit * np.sinh(grid)))
            best = low + step * chance.argmax(axis=1, keepdims=True)
            low, high = best - step, best + step
        return floats(centre + unit * np.sinh(best))

    @cached_property
    def best_chance(self) -> Floats:
        return floats(np.exp(self.log_satisfied(self.sides(self.peak))))

    @cached_property
    def grid(self) -> Floats:
        """Evenly spaced thresholds, over all that the search has a fair chance to return."""
        ends = []
        for side in (-1, 1):
            reach = np.full_like(self.peak, self.ell + 8)
            for shares in (0.25 ** np.arange(20), np.linspace(1, 0.25, 9)):
                far = self._log_density(self.peak + side * reach * shares) < _NEGLIGIBLE
                reach = reach * np.where(far, shares, 1).min(axis=1, keepdims=True)
            ends.append(self.peak + side * reach)
        return floats(ends[0] + (ends[1] - ends[0]) * np.linspace(0, 1, 129))

    def chances(self) -> Floats:
        """The chance that the search returns each point of the grid.

        If the highest negative lies below the lowest positive, it returns the point half way.
        """
        at = self.sides(self.grid[:, ::2])
        some0_above = -np.expm1(self.m * (self.q - self.k) * at.below0)
        some1_below = -np.expm1(self.m * self.k * at.above1)
        last0, first1 = -np.diff(some0_above), np.diff(some1_below)
        chances, cells = np.zeros_like(self.grid), last0.shape[1]
        for i in range(cells):
            chances[:, 2 * i + 1] += last0[:, i] * first1[:, i] / 2
            chances[:, 2 * i + 2 : i + cells + 1] += last0[:, i, None] * first1[:, i + 1 :]
        overlap = some0_above[:, -1] + np.vecdot(last0, some1_below[:, :-1] + first1 / 2)
        density = np.exp(self._log_density(self.grid))
        chances += overlap[:, None] * density / density.sum(axis=1, keepdims=True)
        return floats(chances / chances.sum(axis=1, keepdims=True))

    def _log_density(self, tau: Floats) -> Floats:
        """The best threshold of a sample in which the classes overlap, up to a constant.

        Say τ trails the peak by z standard errors of satisfied bags. Among many crossings it lies
        z^(2/3) units into Chernoff's nearly normal law; among few, z² counts them and the middle
        of a stretch has Laplace's law. Some bag must also be satisfied, which decides when few are.
        """
        best, here = self.sides(self.peak), self.sides(tau)
        top, now = self.log_satisfied(best), self.log_satisfied(here)
        deficit = np.maximum(np.exp(top) - np.exp(now), 0)
        variance = np.exp(top) + np.exp(now) - 2 * np.exp(self.log_satisfied(best, here))
        squared = self.m * deficit**2 / np.maximum(variance, 1e-15)
        chernoff, laplace = squared ** (2 / 3) / (2 * _CHERNOFF_VARIANCE), 2 * squared
        return floats(now - top - np.maximum(chernoff, laplace))
