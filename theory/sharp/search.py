"""What the search for the most satisfied bags returns, given the angle: a sign and a threshold.

Arrays have one row for each angle, and one column for each threshold τ. Here ℓ ≥ 0.
"""

import numpy as np
from scipy.special import ndtr

from theory._domain import Floats, floats
from theory.sharp.counts import Sides, log_count, sides

_CHERNOFF_VARIANCE = 0.2636
"""The variance of the point where Brownian motion minus t² peaks."""

_NEGLIGIBLE = -14.0
_COARSE, _FINE = np.linspace(0, 1, 13), np.linspace(0, 1, 65)


def wrong_sign_at_origin(angle: Floats, m: float, q: int, k: int) -> Floats:
    """The chance that Algorithm 2 finds more bags satisfied by the complement of its plane."""
    chances = sides(angle, 0.0, np.zeros_like(angle))
    right, wrong = (np.exp(log_count(chances, q, k, count)) for count in (k, q - k))
    return _overtaken(m, right, wrong, 0 * right)


def wrong_sign(angle: Floats, m: float, q: int, k: int, ell: float) -> Floats:
    """The same for Algorithm 4, where each sign has the threshold that suits it best."""
    right, wrong = (
        np.exp(log_count(sides(angle, ell, _peak(angle, q, k, ell, count)), q, k, count))
        for count in (k, q - k)
    )
    return _overtaken(m, right, wrong, right * wrong)


def thresholds(angle: Floats, m: float, q: int, k: int, ell: float) -> tuple[Floats, Floats]:
    """A grid of thresholds, and the chance that Algorithm 4 picks each."""
    peak = _peak(angle, q, k, ell, k)
    rungs = (ell + 8) * 0.25 ** np.arange(20)
    ends = []
    for ladder in (-rungs, rungs):
        for _ in range(2):
            far = _log_density(angle, m, q, k, ell, peak, peak + ladder) < _NEGLIGIBLE
            far[:, 0] = True
            reach = np.where(far, np.abs(ladder), np.inf).min(axis=1, keepdims=True)
            step = np.sign(ladder[..., :1]) * reach
            ladder = step * np.linspace(1, 0.25, 9)
        ends.append(peak + step)
    tau = ends[0] + (ends[1] - ends[0]) * np.linspace(0, 1, 2 * _FINE.size - 1)
    density = np.exp(_log_density(angle, m, q, k, ell, peak, tau))
    clean = _middle_of_gap(sides(angle, ell, tau[:, ::2]), m, q, k)
    rest = 1 - clean.sum(axis=1, keepdims=True)
    return tau, clean + rest * density / density.sum(axis=1, keepdims=True)


def _peak(angle: Floats, q: int, k: int, ell: float, count: int) -> Floats:
    """The threshold that is likeliest to leave ``count`` rows of a bag above it."""
    centre, unit = ell * np.cos(angle), np.sin(angle)
    low, high = np.arcsinh((-6 - centre) / unit), np.arcsinh(6 / unit)
    for _ in range(5):
        grid = low + (high - low) * _COARSE
        chance = log_count(sides(angle, ell, centre + unit * np.sinh(grid)), q, k, count)
        best = np.take_along_axis(grid, chance.argmax(axis=1)[:, None], axis=1)
        low, high = best - (high - low) * _COARSE[1], best + (high - low) * _COARSE[1]
    return floats(centre + unit * np.sinh(best))


def _log_density(
    angle: Floats, m: float, q: int, k: int, ell: float, peak: Floats, tau: Floats
) -> Floats:
    """The sample's best threshold, by Chernoff's cube-root law with its near-normal shape.

    If τ trails the peak by z standard errors of satisfied bags, it lies z^(2/3) of Chernoff's
    units away. The search also needs some bag to be satisfied at τ, which decides when few are.
    """
    best, here = sides(angle, ell, peak), sides(angle, ell, tau)
    neither_crosses = Sides(*(np.minimum(*pair) for pair in zip(best, here, strict=True)))
    top, now, both = (log_count(at, q, k, k) for at in (best, here, neither_crosses))
    deficit = np.maximum(np.exp(top) - np.exp(now), 0)
    variance = np.exp(top) + np.exp(now) - 2 * np.exp(both)
    z_squared = m * deficit**2 / np.maximum(variance, 1e-15)
    return floats(now - top - z_squared ** (2 / 3) / (2 * _CHERNOFF_VARIANCE))


def _middle_of_gap(at: Sides, m: float, q: int, k: int) -> Floats:
    """The chance that all negatives lie below all positives, with each grid point half way.

    The answer is on the grid of half steps.
    """
    last0 = np.diff(np.exp(m * (q - k) * at.below0), axis=1)
    first1 = -np.diff(np.exp(m * k * at.above1), axis=1)
    cells = last0.shape[1]
    middle = np.zeros((len(last0), 2 * cells + 1))
    for i in range(cells):
        middle[:, 2 * i + 1] += last0[:, i] * first1[:, i] / 2
        middle[:, 2 * i + 2 : i + cells + 1] += last0[:, i, None] * first1[:, i + 1 :]
    return middle


def _overtaken(m: float, right: Floats, wrong: Floats, both: Floats) -> Floats:
    """Pr[more of m bags have the second event than the first], from its large-deviation rate."""
    lead = np.sqrt(np.maximum(right - both, 0)) - np.sqrt(np.maximum(wrong - both, 0))
    rate = -np.log(np.maximum(1 - lead**2, 1e-300))
    return floats(ndtr(-np.sign(lead) * np.sqrt(2 * m * rate)))
