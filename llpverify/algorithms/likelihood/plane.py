"""From the best fit to a classifier: the plane that a learner with every label would find."""

from typing import NamedTuple

import numpy as np

from llpverify.algorithms.likelihood import thresholds as T
from llpverify.algorithms.likelihood.data import Counts, Labels
from llpverify.algorithms.likelihood.features import Basis
from llpverify.algorithms.likelihood.model import ModelFit
from llpverify.algorithms.likelihood.posterior import Gaussian, RowModel, given_totals
from llpverify.algorithms.likelihood.prior import Scales
from llpverify.algorithms.likelihood.solver import sampling_error, settle
from llpverify.problems.arrays import Floats


class Plane(NamedTuple):
    """The log-odds of a row whose bag is unknown. ``root @ root.T`` is the weights' covariance."""

    weights: Floats
    root: Floats
    basis: Basis

    def in_features(self) -> Gaussian:
        """The same in the caller's features."""
        basis, root = self.basis, self.root
        normals = basis.axes @ root[: basis.rank]
        offsets = root[-1] - basis.centre @ normals if basis.intercept else np.zeros(root.shape[1])
        return Gaussian(np.append(*basis.halfspace(self.weights)), np.vstack([normals, offsets]))


def sharpened(fit: ModelFit) -> ModelFit:
    """The fit with a better plane, if the labels seem to follow a plane exactly.

    The sign of that is a weaker prior predicting left-out bags better. A far weaker one then
    places the plane best. Its odds are overconfident, so only its direction is taken.
    """
    scales, weights = fit.scales, fit.weights
    by_prior = fit.precision(scales) @ fit.parameters**2
    if (
        scales.effect
        or scales.weights <= T.START_SCALE**2
        or by_prior < 0.01 * fit.parameters @ fit.information @ fit.parameters
    ):
        return fit
    bolder = settle(fit, scales._replace(weights=T.BOLDER * scales.weights))
    if bolder.left_out.sum() <= fit.left_out.sum():
        return fit
    boldest = settle(bolder, scales._replace(weights=T.BOLDEST * scales.weights))
    factor = np.linalg.norm(bolder.weights) / np.linalg.norm(boldest.weights)
    parameters = np.append(factor * boldest.weights, boldest.parameters[len(weights) :])
    return ModelFit(fit.data, parameters, bolder.scales)


def classifier(fit: ModelFit, noisy: bool) -> tuple[Plane, RowModel]:
    """The plane for rows whose bag is unknown, and the model for rows whose bag's total is known.

    Without bag effects the two planes are one.
    """
    basis, scales, stretch = fit.basis, fit.scales, 1 / sampling_error(fit)[1]
    within = Plane(stretch * fit.weights, stretch * fit.root[: basis.width], basis)
    moderation = _moderation(within)
    effect = scales.effect + scales.context
    # The likeliest scale of the make-up's effect is a guess, and a group's rate hangs on it. So the
    # draws take its mean under the prior, which is log-normal.
    mean_context = scales.context * np.exp(2 * T.CONTEXT_WIDTH**2)
    root = fit.root_under(scales._replace(context=mean_context)) if scales.effect else fit.root
    wide = within._replace(root=stretch * root[: basis.width])
    rows = RowModel(wide.in_features(), moderation, fit.limits, effect, scales.noise * noisy)
    if not isinstance(fit.data, Counts) or not (scales.effect or scales.within) or scales.flips:
        return within, rows
    log_odds = fit.log_odds(moderation * stretch * fit.margins)
    chances = given_totals(fit.data.reading.totals, log_odds, scales.effect, rows.noise)
    return _refitted(fit, fit.data, chances, within.root), rows


def _moderation(plane: Plane) -> float:
    """The factor on the log-odds that imitates an average over the posterior (MacKay 1992).

    Doubt about the steepness of a sharp plane changes no label, so it is left out. So is what
    passes the usual variance of 1, which only a prior that was widened on purpose gives.
    """
    normal, root = plane.weights[: plane.basis.rank], plane.root[: plane.basis.rank]
    variance = (root**2).sum() - ((normal @ root) ** 2).sum() / (1 + normal @ normal)
    return float((1 + np.pi / 8 * min(float(variance), 1)) ** -0.5)


def _refitted(fit: ModelFit, data: Counts, chances: Floats, root: Floats) -> Plane:
    """Logistic regression on each row's chance given its bag's total.

    Its covariance has three parts: that of a supervised fit, that from the labels which the totals
    leave open, and that from the doubt about the fit which shared the totals out.
    """
    (sizes, heads, low, high), people, sampling, _ = data.reading
    # A sampled row counts once, and not for all the people whom it stands for.
    seen = heads / np.repeat(1 + sampling * people, sizes)
    features, scales = fit.features, Scales(*fit.scales[:3])
    refit = settle(
        ModelFit(Labels(features.alone(), seen, chances), fit.weights, scales, fit.margins)
    )

    # The covariance of Σ label · row given the totals, by Hájek's approximation.
    spread = seen * chances * (1 - chances)
    alone = (
        features.totals(spread * chances * (1 - chances)) / (features.totals(spread) + 1e-12) ** 2
    )
    spread /= np.repeat((1 - alone).clip(0.25), sizes)
    fixed = np.repeat((low == high) / np.sqrt(features.totals(spread) + 1e-12), sizes)
    labels = refit.features.gram(np.sqrt(spread)) - features.gram(spread * fixed)

    supervised = refit.root @ refit.root.T
    response = supervised @ labels
    carried = response @ root
    covariance = supervised + response @ supervised + carried @ carried.T
    return Plane(refit.weights, np.asarray(np.linalg.cholesky(covariance)), fit.basis)
