"""Where Algorithm 4 puts its threshold τ, given the angle of its normal.

Arrays have one row for each angle, and one column for each τ. Here ℓ ≥ 0.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from theory._domain import Floats, floats
from theory.sharp.counts import Sides, log_count, sides

_NEAR, _FAR = 1e-12, 8.0
"""The least that thresholds scatter, and the most that they stray beyond both classes."""

_NEGLIGIBLE = -28.0
"""The log of the density, relative to the peak, at which the grid of thresholds ends."""


@dataclass(frozen=True)
class ThresholdLaw:
    """The law of the τ that leaves ``count`` rows above it in the most of m bags.

    ``count`` is k for the right sign of the normal, and q - k for the wrong one.
    """

    angle: Floats
    m: float
    q: int
    k: int
    ell: float
    count: int

    @cached_property
    def peak(self) -> Floats:
        """The threshold that is likeliest to satisfy a bag, found on ever finer grids."""
        centre, unit = self.ell * np.cos(self.angle), np.sin(self.angle)
        # Even steps of the place are short near the true plane, and long far from it.
        place, reach = np.zeros_like(unit), np.arcsinh((self.ell + _FAR) / unit)
        steps = np.arange(-6, 7)
        for _ in range(9):
            reach /= steps.max()
            taus = centre + unit * np.sinh(place + reach * steps)
            best = self._log_satisfied(self._sides(taus)).argmax(axis=1, keepdims=True)
            place += reach * steps[best]
        return floats(centre + unit * np.sinh(place))

    @cached_property
    def best_chance(self) -> Floats:
        """The chance that the peak satisfies a bag."""
        return floats(np.exp(self._log_satisfied(self._sides(self.peak))).clip(max=1))

    @cached_property
    def grid(self) -> Floats:
        """Evenly spaced thresholds, over all that the search has a fair chance to return."""
        side = np.array([-1, 1])
        near, far = floats(_NEAR), floats(self.ell + _FAR)
        for _ in range(10):
            middle = np.sqrt(near * far)
            is_far = self._log_density(self.peak + side * middle) < _NEGLIGIBLE
            near, far = np.where(is_far, near, middle), np.where(is_far, middle, far)
        low, high = (self.peak + side * far).T
        return floats(np.linspace(low, high, 129, axis=1))

    def chances(self) -> Floats:
        """The chance that the search returns each point of the grid.

        If the highest negative row lies below the lowest positive one, it returns the point half
        way. The two are placed in cells of two steps, so that this point is on the grid.
        """
        at = self._sides(self.grid[:, ::2])
        some0_above = -np.expm1(self.m * (self.q - self.k) * at.below0)
        some1_below = -np.expm1(self.m * self.k * at.above1)
        highest0, lowest1 = -np.diff(some0_above), np.diff(some1_below)
        low, high = np.triu_indices(highest0.shape[1])
        apart = highest0[:, low] * lowest1[:, high] / np.where(low == high, 2, 1)
        halfway = np.zeros_like(self.grid)
        np.add.at(halfway.T, low + high + 1, apart.T)
        # One less the sum of those would lose this chance to rounding when ℓ is large.
        overlap = some0_above[:, -1] + np.vecdot(highest0, some1_below[:, 1:] - lowest1 / 2)
        density = np.exp(self._log_density(self.grid))
        return floats(halfway + (overlap / density.sum(axis=1))[:, None] * density)

    def _log_density(self, tau: Floats) -> Floats:
        """The best threshold of a sample in which the classes overlap, relative to the peak.

        The satisfied bags rise and fall with τ as a random walk. If τ trails the peak by z
        standard errors, the walk makes that up with a chance of about exp(-2 z²). Some bag must
        also be satisfied at τ, which is what counts when few are.
        """
        best, here = self._sides(self.peak), self._sides(tau)
        top, now = self._log_satisfied(best), self._log_satisfied(here)
        both = self._log_satisfied(Sides(*map(np.minimum, best, here, strict=True)))
        variance = np.exp(top) + np.exp(now) - 2 * np.exp(both)
        deficit = np.exp(top) - np.exp(now)
        return floats(now - top - 2 * self.m * deficit**2 / np.maximum(variance, 1e-15))

    def _sides(self, tau: Floats) -> Sides:
        return sides(self.angle, self.ell, tau)

    def _log_satisfied(self, at: Sides) -> Floats:
        return log_count(at, self.q, self.k, self.count)
