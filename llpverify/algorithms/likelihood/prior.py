"""The scales of the model's parts, and what is believed about them before the data."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from llpverify.algorithms.likelihood import thresholds as T
from llpverify.problems.arrays import Floats

STEPS = np.exp(np.arange(-30, 61) / 20)
"""The factors by which a variance may change in one step."""

EXPONENTS = np.linspace(0, 1.5, 7)[:, None]


class Scales(NamedTuple):
    """Variances, unless said otherwise. A part of the model whose scale is 0 is switched off."""

    weights: float  # Of a row's log-odds.
    usual: float = 1.0  # The likeliest value of ``weights`` before the data are seen.
    exponent: float = 1.0  # See ``weight_variances``.
    effect: float = 0.0  # Of a bag's own effect.
    context: float = 0.0  # Of the part of that effect which goes with the bag's make-up.
    noise: float = 0.0  # Of the noise in a total.
    wild: float = 0.0  # The share of totals that have nothing to do with their bags.
    flips: float = 0.0  # Of the log-odds of the lowest and the highest chance of a positive count.
    within: float = 0.0  # Of the log-odds of a bag's share, as told by one sampled row.

    @property
    def parts(self) -> tuple[bool, bool, bool]:
        """Whether effects, faulty totals and flips are switched on."""
        return bool(self.effect), bool(self.wild), bool(self.flips)

    @property
    def of_likelihood(self) -> tuple[float, ...]:
        """Those that the likelihood depends on. The others set the parameters' prior."""
        return self.effect, self.noise, self.wild, self.within


def weight_variances(scales: Scales, axes: Floats) -> Floats:
    """The weight on an axis of variance e has a variance in proportion to e^exponent.

    Exponent 0 is a ridge on whitened features, which no linear map of the features changes, and 1
    is a ridge on standardised features, which distrusts the directions that hardly vary.
    """
    shape = axes**scales.exponent
    return np.asarray(scales.weights * shape / shape.sum())


def log_prior(scales: Scales) -> float:
    """The log-density of the scales, up to a constant."""
    log = float(_of_weights(scales, scales.weights, scales.exponent))
    return log + (float(_of_effects(scales.effect, scales.context)) if scales.effect else 0.0)


def better_weight_scale(scales: Scales, axes: Floats, weights: Floats, measured: Floats) -> Scales:
    """MacKay's update. ``measured`` is how far the data, and not the prior, fix each weight."""
    if not len(axes):
        return scales
    shapes = axes**EXPONENTS
    shapes /= shapes.sum(axis=1, keepdims=True)
    tried = scales.weights * STEPS
    squares, occam = (weights**2 / shapes).sum(axis=1), np.log(shapes) @ measured
    cost = squares[:, None] / tried + occam[:, None] + measured.sum() * np.log(tried)
    gain = _of_weights(scales, tried, EXPONENTS) - cost / 2
    row, column = np.unravel_index(np.argmax(gain), gain.shape)
    return scales._replace(weights=float(tried[column]), exponent=float(EXPONENTS[row, 0]))


def better_effect_scales(
    scales: Scales, effect: tuple[float, Floats], context: tuple[float, Floats], damping: float
) -> Scales:
    """Each part gives its sum of squares in prior units, and how far the data fix each term.

    Both parts and the weights compete for the same variance, and would swing without ``damping``.
    """
    effects, contexts = scales.effect * STEPS[:, None], scales.context * STEPS
    gain = _of_effects(effects, contexts) + _gains(*effect)[:, None] + _gains(*context)
    row, column = np.unravel_index(np.argmax(gain), gain.shape)
    own, shared = STEPS[[row, column]] ** damping
    return scales._replace(effect=own * scales.effect, context=shared * scales.context)


def _gains(squares: float, measured: Floats) -> Floats:
    """The evidence after each of ``STEPS``, if all terms were Gaussian and as well measured."""
    share = min(float((measured @ measured + 1e-12) / (measured.sum() + 1e-6)), 1)
    growth = 1 + share * (STEPS - 1)
    return np.asarray(-(squares / growth + measured.sum() * np.log(growth)) / (2 * share))


def _of_weights(scales: Scales, variance: ArrayLike, exponent: ArrayLike) -> Floats:
    """The scale is seldom below the usual one. Above, the tail reaches separable rows' 1000."""
    log = np.log(np.divide(variance, scales.usual)) / 2
    tail = T.GROUP_TAIL if scales.effect else T.PLAIN_TAIL
    above, below = tail * np.log1p((log / T.SCALE_ABOVE) ** 2), (log / T.SCALE_BELOW) ** 2 / 2
    shape = np.subtract(exponent, 1) / T.EXPONENT_WIDTH
    return np.asarray(-np.where(log > 0, above, below) - shape**2 / 2)


def _of_effects(effect: ArrayLike, context: ArrayLike) -> Floats:
    """The effect's scale keeps away from 0, and its two parts are of like size."""
    size = np.log(np.divide(effect, T.USUAL_EFFECT**2)) / 2
    ratio = np.log(np.divide(context, effect)) / 2 / T.CONTEXT_WIDTH
    return np.asarray(-2 * np.log(np.cosh(size)) - ratio**2 / 2)
