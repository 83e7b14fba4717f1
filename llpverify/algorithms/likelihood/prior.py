"""The scales of the model's parts, and what is believed about them before the data."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from llpverify.algorithms.likelihood import thresholds as T
from llpverify.arrays import Floats

STEPS = np.exp(np.arange(-30, 61) / 20)
"""The factors by which a variance may change in one step."""


class Scales(NamedTuple):
    """Variances, unless said otherwise. A part of the model whose scale is 0 is switched off."""

    weights: float  # Of a row's log-odds.
    usual: float = 1.0  # The likeliest value of ``weights`` before the data are seen.
    effect: float = 0.0  # Of a bag's own effect.
    context: float = 0.0  # Of the part of that effect which goes with the bag's make-up.
    noise: float = 0.0  # Of the noise in a total.
    wild: float = 0.0  # The share of totals that have nothing to do with their bags.
    flips: float = 0.0  # Of the log-odds of the lowest and the highest chance of a positive count.
    within: float = 0.0  # Of the log-odds of a bag's share, about what its sampled rows tell.

    @property
    def parts(self) -> tuple[bool, bool, bool]:
        """Whether effects, faulty totals and flips are switched on."""
        return bool(self.effect), bool(self.wild), bool(self.flips)

    @property
    def of_likelihood(self) -> tuple[float, ...]:
        """Those that the likelihood depends on. The others set the parameters' prior."""
        return self.effect, self.noise, self.wild, self.within


def log_prior(scales: Scales) -> float:
    """The log-density of the scales, up to a constant."""
    log = float(_of_weights(scales, scales.weights))
    return log + (float(_of_effects(scales.effect, scales.context)) if scales.effect else 0.0)


def better_weight_scale(scales: Scales, squares: float, measured: Floats) -> Scales:
    """MacKay's update, from the weights' sum of squares in prior units.

    ``measured`` is how far the data, and not the prior, fix each weight.
    """
    tried = scales.weights * STEPS
    gain = _of_weights(scales, tried) - (squares / STEPS + measured.sum() * np.log(STEPS)) / 2
    return scales._replace(weights=float(tried[gain.argmax()]))


def better_effect_scales(
    scales: Scales, effect: tuple[float, Floats], context: tuple[float, Floats], damping: float
) -> Scales:
    """The same for both parts of the effects. They compete with the weights, so they are damped."""
    effects, contexts = scales.effect * STEPS[:, None], scales.context * STEPS
    gain = _of_effects(effects, contexts) + _gains(*effect)[:, None] + _gains(*context)
    own, shared = STEPS[list(np.unravel_index(gain.argmax(), gain.shape))] ** damping
    return scales._replace(effect=own * scales.effect, context=shared * scales.context)


def _gains(squares: float, measured: Floats) -> Floats:
    """The evidence after each of ``STEPS``, if all terms were Gaussian and as well measured."""
    share = min(float((measured @ measured + 1e-12) / (measured.sum() + 1e-6)), 1)
    growth = 1 + share * (STEPS - 1)
    return np.asarray(-(squares / growth + measured.sum() * np.log(growth)) / (2 * share))


def _of_weights(scales: Scales, variance: ArrayLike) -> Floats:
    """The scale is near the usual one, with a long tail above it, up to separable rows' 1000.

    Where the counts show effects, and not only sampling error, a tail gives them to the rows.
    """
    log = np.log(np.divide(variance, scales.usual)) / 2 / T.SCALE_WIDTH
    is_tail = (log > 0) & bool(scales.within or not scales.effect)
    return np.asarray(-np.where(is_tail, np.log1p(log**2), log**2) / 2)


def _of_effects(effect: ArrayLike, context: ArrayLike) -> Floats:
    """The effect's scale keeps away from 0, and its two parts are of like size."""
    size, ratio = np.log(np.divide(effect, T.EFFECT**2)) / 2, np.log(np.divide(context, effect)) / 2
    return np.asarray(-2 * np.log(np.cosh(size)) - ratio**2 / 2)
