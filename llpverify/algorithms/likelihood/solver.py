"""The one solver: Fisher scoring of the parameters, in turn with an update of the scales."""

import numpy as np
from scipy.linalg import lapack

from llpverify.algorithms.likelihood import thresholds as T
from llpverify.algorithms.likelihood.data import Counts
from llpverify.algorithms.likelihood.model import ModelFit, squares
from llpverify.algorithms.likelihood.prior import Scales, better_effect_scales, better_weight_scale
from llpverify.arrays import Floats

MOST_STEPS = 60
"""Only a guard against a fit that never settles."""


def settle(fit: ModelFit, scales: Scales | None = None) -> ModelFit:
    """Step until the evidence stops changing."""
    for _ in range(MOST_STEPS):
        fit = step(fit, scales)
        if is_settled(fit):
            break
    return fit


def is_settled(fit: ModelFit) -> bool:
    return bool(fit.pace < T.SETTLED * len(fit.parameters))


def step(fit: ModelFit, scales: Scales | None = None) -> ModelFit:
    """Update the scales, unless they are given, and then the parameters.

    As the fit improves its prior weakens, so the plane sharpens no faster than it is located.
    """
    data, scales = fit.data, scales or _better_scales(fit)
    is_same = scales.of_likelihood == fit.scales.of_likelihood
    start = fit if is_same else ModelFit(data, fit.parameters, scales, fit.margins)
    precision = fit.precision(scales)
    gradient = start.gradient() - precision * fit.parameters
    direction = lapack.dpotrs(fit.cholesky(precision), gradient)[0]
    slope, before = float(gradient @ direction), start.objective(precision)
    change, length = fit.features.times(direction[: fit.basis.width]), 1.0
    for _ in range(40):
        new = ModelFit(
            data, fit.parameters + length * direction, scales, fit.margins + length * change
        )
        new = levelled(new, lack=before + 0.2 * length * slope - new.objective(precision))
        gain = new.objective(precision) - before
        if gain >= 0.2 * length * slope or length * slope < T.SETTLED:
            break
        length *= min(max(0.5 / (1 - gain / (length * slope)), 0.1), 0.6)
    new.steps = fit.steps + 1
    new.pace = gain if is_same else max(gain, abs(new.evidence - fit.evidence))
    return new


def levelled(fit: ModelFit, lack: float) -> ModelFit:
    """Raise or lower all log-odds, if that makes up a good part of ``lack`` nats.

    Large bags fix the mean count so tightly that the good weights lie in a narrow, curved valley.
    This brings a step that has left the valley back into it.
    """
    if lack <= 0:
        return fit
    level = np.zeros(len(fit.parameters))
    lift: Floats | float = 1.0
    if fit.scales.flips:
        level[-2:] = 1
    else:
        level[: fit.basis.width] = fit.basis.level
        lift = lift if fit.basis.intercept else fit.features.times(fit.basis.level)
    slope = (fit.terms.residual * lift).sum()
    curvature = fit.features.totals(fit.terms.spread * lift) ** 2 @ fit.terms.precision
    if not lack * curvature < slope**2 < 4 * curvature**2:
        return fit
    move, precision = slope / curvature, fit.precision(fit.scales)
    moved = ModelFit(
        fit.data,
        fit.parameters + move * level,
        fit.scales,
        fit.margins + (not fit.scales.flips) * move * lift,
    )
    return max(fit, moved, key=lambda each: each.objective(precision))


def _better_scales(fit: ModelFit) -> Scales:
    scales, basis, terms = fit.scales, fit.basis, fit.terms
    precision = fit.precision(scales)
    sizes, measured = precision * fit.parameters**2, (1 - precision * squares(fit.root)).clip(1e-12)
    if basis.rank:
        scales = better_weight_scale(scales, sizes[: basis.rank].sum(), measured[: basis.rank])
    if isinstance(fit.data, Counts) and fit.data.sample:
        variance = fit.data.sample.variance(basis.halfspace(fit.weights).normal)
        scales = scales._replace(within=variance * float(np.mean(terms.stretch**2)) + 1e-6)
    # The fit has absorbed a part of each bag's error, which is given back, as in REML.
    if scales.effect:
        slopes = fit.features.totals(terms.residual) / terms.stretch
        spreads = fit.features.totals(terms.spread) / terms.stretch
        known = scales.effect * terms.precision * spreads**2 * (1 - fit.leverage)
        own = scales.effect * float(slopes @ slopes), known
        part = slice(basis.width, basis.width + len(fit.context))
        damping = min(3 / (fit.steps + 1), 1)
        scales = better_effect_scales(scales, own, (sizes[part].sum(), measured[part]), damping)
    if scales.noise:
        slope = 2 * terms.by_noise.clip(max=1e3).sum() + terms.precision @ fit.leverage
        known = (terms.precision / (1 + terms.precision / 2)) @ (1 - fit.leverage)
        scales = scales._replace(noise=scales.noise * float(np.clip(1 + slope / known, 0.25, 8)))
    if scales.wild:
        wild = np.exp(fit.log_wild - terms.log).mean()
        scales = scales._replace(wild=float(np.clip(wild, 1e-9, 0.5)))
    return scales
