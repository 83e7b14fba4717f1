"""From the best fit to a classifier: the plane that a learner with every label would find."""

from typing import NamedTuple

import numpy as np
from scipy.stats import binom

from llpverify.algorithms.likelihood import thresholds as T
from llpverify.algorithms.likelihood.data import Counts, Labels
from llpverify.algorithms.likelihood.features import Basis
from llpverify.algorithms.likelihood.model import ModelFit
from llpverify.algorithms.likelihood.posterior import Gaussian, RowModel, given_totals, hajek_factor
from llpverify.algorithms.likelihood.prior import Scales
from llpverify.algorithms.likelihood.solver import settle
from llpverify.arrays import Floats


class Plane(NamedTuple):
    """The log-odds of a row whose bag is unknown. ``root @ root.T`` is the weights' covariance."""

    weights: Floats
    root: Floats
    basis: Basis
    pull: Floats | None = None  # A further doubt for the intervals, but not for the status.

    def in_features(self) -> Gaussian:
        """The same in the caller's features."""
        basis = self.basis
        root = self.root if self.pull is None else np.column_stack([self.root, self.pull])
        normals = basis.axes @ root[: basis.rank]
        offsets = root[-1] - basis.centre @ normals if basis.intercept else np.zeros(root.shape[1])
        return Gaussian(np.append(*basis.halfspace(self.weights)), np.vstack([normals, offsets]))


def classifier(fit: ModelFit, noisy: bool) -> tuple[Plane, RowModel]:
    """The plane for rows whose bag is unknown, and the model for rows whose bag's total is known.

    Without bag effects the two planes are one.
    """
    data, scales, within = fit.data, fit.scales, _within_bags(fit)
    # Doubt past the usual variance of 1 comes only from a prior that was widened on purpose.
    moderation, effect = _moderation(fit, most=1), scales.effect + scales.context
    rows = RowModel(within.in_features(), moderation, fit.limits, effect, scales.noise * noisy)
    if not isinstance(data, Counts) or not (scales.effect or scales.within) or scales.flips:
        return within, rows
    # The rows' true means vary more than the predicted ones, which would flatten the refit.
    steeper = np.sqrt(1 + np.pi / 8 * scales.within / np.mean(fit.terms.stretch) ** 2)
    log_odds = fit.log_odds(moderation * steeper * fit.margins)
    chances = given_totals(data.totals, log_odds, scales.effect, rows.noise)
    plane = _refitted(fit, data, chances, within.root)
    return plane._replace(pull=_pull(fit) if scales.effect else None), rows


def _pull(fit: ModelFit) -> Floats:
    """How far the prior has drawn the weights in: Newton's step to their fit under a sharp one.

    A gentle slope is the best guess in bags with effects, but steep ones are common.
    """
    sharp = fit.scales._replace(weights=max(fit.scales.weights, T.SHARP**2))
    root, force = fit.root_under(sharp), fit.precision(fit.scales) - fit.precision(sharp)
    return np.asarray(root[: fit.basis.width] @ (force * fit.parameters @ root))


def rests_on_assumption(fit: ModelFit) -> bool:
    """Whether effects of the bags, if they went with their make-up, could imitate the rows'.

    They cannot if the bags differ only by luck. Nor can they if the fit predicts the counts about
    as well as each bag's own share does, which is the best that any effect of a whole bag could do.
    """
    data = fit.data
    if isinstance(data, Labels) or not data.differ_along(fit.weights[: fit.basis.rank]):
        return False
    (_, _, low, high), shares = data.totals, data.shares.clip(0, 1)
    if (low == high).all() and not (shares % 1).any():  # Every label is known.
        return False
    most = binom.logpmf(np.rint(shares * data.people), data.people, shares) * (low == high)
    return bool(data.sample or (fit.left_out - most).sum() < T.SIGNAL)


def _within_bags(fit: ModelFit) -> Plane:
    """The posterior of the log-odds within a bag, with the doubts that its likelihood cannot see.

    A share λ of each slope may belong to the bags: their rows' log-odds then shrink by λ, and their
    own effects keep the expected totals as they were. So no count tells λ, which keeps its prior.
    """
    basis, data, scales, normal = fit.basis, fit.data, fit.scales, fit.weights[: fit.basis.rank]
    if weak := _separating(fit):
        weights = _moderation(weak, most=np.inf) * weak.weights
        factor = np.linalg.norm(weights) / np.linalg.norm(fit.weights)
        return Plane(weights, factor * fit.root[: basis.width], basis)
    if isinstance(data, Labels) or not rests_on_assumption(fit):
        return Plane(fit.weights, fit.root[: basis.width], basis)
    variance = T.ROWS_OR_BAGS**2
    if data.sample:  # The steeper the curve, the less of an error in its slope shows in the shares.
        error = data.sample.relative_error(basis.halfspace(fit.weights).normal)
        variance += T.WIDER * min(error / float(np.mean(fit.terms.stretch)) ** 2, 1) ** 2
    # One λ is common to all slopes. As much again turns the plane, in the shape of the prior.
    across = np.eye(basis.rank) - np.outer(normal, normal) / (normal @ normal + 1e-300)
    turns = np.sqrt(normal @ normal * basis.variances / basis.variances.sum())[:, None] * across
    doubt = np.pad(np.column_stack([normal, turns]), [(0, int(basis.intercept)), (0, 0)])
    wider = max(scales.weights, T.WIDER * scales.usual)
    root = fit.root_under(scales._replace(weights=wider, context=T.WIDER * scales.context))
    return Plane(fit.weights, np.hstack([root[: basis.width], variance**0.5 * doubt]), basis)


def _separating(fit: ModelFit) -> ModelFit | None:
    """The fit under a very weak prior, if the labels seem to follow a plane exactly.

    Laplace's approximation then understates the evidence for a weak prior. The sign of it is that
    twice the prior's variance predicts left-out bags better.
    """
    scales = fit.scales
    by_prior = fit.precision(scales) @ fit.parameters**2
    matters = by_prior > 0.01 * fit.parameters @ fit.information @ fit.parameters
    if scales.effect or scales.weights <= T.SHARP**2 or not matters:
        return None
    weaker = settle(fit, scales._replace(weights=2 * scales.weights))
    if weaker.left_out.sum() <= fit.left_out.sum():
        return None
    return settle(weaker, scales._replace(weights=T.WEAKEST * scales.weights))


def _moderation(fit: ModelFit, most: float) -> float:
    """The factor on the log-odds that imitates an average over the posterior (MacKay 1992).

    Doubt about the steepness of a sharp plane changes no label, so it is left out.
    """
    normal, root = fit.weights[: fit.basis.rank], fit.root[: fit.basis.rank]
    variance = (root**2).sum() - ((normal @ root) ** 2).sum() / (1 + normal @ normal)
    return float((1 + np.pi / 8 * min(float(variance), most)) ** -0.5)


def _refitted(fit: ModelFit, data: Counts, chances: Floats, root: Floats) -> Plane:
    """Logistic regression on each row's chance given its bag's total.

    Its covariance has three parts: that of a supervised fit, that from the labels which the totals
    leave open, and that from the doubt about the fit which shared the totals out.
    """
    sizes, heads, low, high = data.totals
    seen = heads * np.repeat(data.sizes / data.people.clip(1), sizes)
    features, scales = fit.features, Scales(*fit.scales[:2])
    refit = settle(
        ModelFit(Labels(features.alone(), seen, chances), fit.weights, scales, fit.margins)
    )

    # The covariance of Σ label · row given the totals, by Hájek's approximation.
    spread = seen * chances * (1 - chances) * hajek_factor(sizes, seen, chances)
    fixed = np.repeat((low == high) / np.sqrt(features.totals(spread) + 1e-12), sizes)
    labels = refit.features.gram(np.sqrt(spread)) - features.gram(spread * fixed)

    supervised = refit.root @ refit.root.T
    response = supervised @ labels
    carried = response @ root
    covariance = supervised + response @ supervised + carried @ carried.T
    return Plane(refit.weights, np.asarray(np.linalg.cholesky(covariance)), fit.basis)
