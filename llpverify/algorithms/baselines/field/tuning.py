"""What the field's methods share: standardised features, and a choice made on held-out bags."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.optimize import minimize

from llpverify.algorithms.contract import Learned
from llpverify.algorithms.likelihood.counts import Totals, count_likelihood
from llpverify.algorithms.whitening import whitening
from llpverify.arrays import Floats, Ints, finite
from llpverify.errors import InputError
from llpverify.problems import Bags, Halfspace

FOLDS = 5

USUAL_SETTINGS, _STILL_GAINING = 14, 0.5
"""A method gets its further settings if the last three of these still gained so many nats. That
happens on separable rows, where any penalty costs accuracy."""

MOST_FEATURES = 5000
"""The features' principal components take their square in memory and their cube in time."""

LEAST_BAGS = 3
"""One to hold out, and two that can differ in their share."""

_USUAL_SPREAD = 1.5
"""The prior's median for the standard deviation of the log-odds, give or take a factor of e."""


class Rating(NamedTuple):
    """A setting's loss on held-out bags, and its log-odds: ``slope`` · margin + ``shift``."""

    loss: float
    slope: float = 1.0
    shift: float = 0.0


type Candidates = Callable[[Bags], Iterable[Floats]]
"""Fits a method with less and less of a penalty, and gives the weights."""

type Rate = Callable[[Bags, Floats], Rating]
"""Rates each row's margin from the fit that left its bag out."""


def tune(
    paths: Iterable[Candidates], rate: Rate, bags: Bags, rng: Generator, fit_intercept: bool
) -> Learned:
    """Fit to all bags with the setting that is rated best in cross-validation over whole bags.

    The functions see the principal components of the standardised features, and then a 1 if there
    is an intercept. The rotation changes no penalty, and lets the optimiser scale each direction.
    """
    if len(bags) < LEAST_BAGS:
        raise InputError(f"tuning needs at least {LEAST_BAGS} bags, got {len(bags)}")
    first = finite("rows", bags.rows)[0]  # A mean about it is exact for a constant feature.
    centre = (first + np.mean(bags.rows - first, axis=0)) * fit_intercept
    centred = bags.rows - centre
    axes = _components(centred.T @ centred / len(centred), centre)
    rows = np.column_stack([centred @ axes, np.ones((len(centred), int(fit_intercept)))])
    bags, folds = Bags(rows, bags.sizes, bags.counts), _folds(bags, rng)

    rated: list[tuple[Rating, Floats]] = []
    for path in paths:
        rated += _validated(path, USUAL_SETTINGS, rate, bags, folds, fit_intercept)
        losses = [rating.loss * len(bags) for rating, _ in rated[-USUAL_SETTINGS:]]
        if min(losses[-3:]) < min(losses[:-3], default=-np.inf) - _STILL_GAINING:
            rated += _validated(path, None, rate, bags, folds, fit_intercept)
    rating, fit = min(rated, key=lambda pair: pair[0].loss)

    weights = rating.slope * fit
    normal = axes @ weights[: axes.shape[1]]
    offset = weights[-1] + rating.shift - normal @ centre if fit_intercept else 0.0
    return Learned(Halfspace(normal, float(offset)))


def _validated(
    path: Candidates, settings: int | None, rate: Rate, bags: Bags, folds: Ints, intercept: bool
) -> list[tuple[Rating, Floats]]:
    """The rating and the fit to all bags, for each of the first so many settings."""
    fits, squares = np.array([*islice(path(bags), settings)]), np.mean(bags.rows**2, axis=0)
    held_out = np.empty((len(fits), len(bags.rows)))
    for fold in np.unique(folds):
        left_out = np.repeat(folds == fold, bags.sizes)
        weights = np.array([*islice(path(bags.select(folds != fold)), settings)])
        held_out[:, left_out] = _aligned(weights, fits, squares, intercept) @ bags.rows[left_out].T
    return [(rate(bags, margins), fit) for margins, fit in zip(held_out, fits, strict=True)]


def platt(bags: Bags, margins: Floats, *, shift: bool) -> Rating:
    """Platt scaling without labels: the slope and shift under which the counts are likeliest.

    Matching the shares would do less well. Where each bag has its own rate, that drives the slope
    far too high. The slope stays positive, so the rows keep their order, and a log-normal
    prior on the spread of the log-odds settles it where there are few bags.
    """
    centre = margins.mean() * shift
    usual = _USUAL_SPREAD / max(float(margins.std()), 0.01)  # Any less is the optimiser's error.
    unit = usual * (margins - centre)
    totals = Totals(bags.sizes, np.ones(len(margins), dtype=np.int64), bags.counts, bags.counts)

    def objective(point: Floats) -> tuple[float, Floats]:
        scaled = np.exp(point[0]) * unit
        terms = count_likelihood(totals, scaled + point[1])
        value = point[0] ** 2 / 2 - terms.log.sum()
        gradient = [point[0] - terms.residual @ scaled, -terms.residual.sum()]
        return value / len(bags), np.array(gradient) / len(bags)

    bounds = [(-10, 10), (None, None) if shift else (0, 0)]
    found = minimize(objective, np.zeros(2), jac=True, bounds=bounds, options={"gtol": 1e-3})
    slope = usual * np.exp(found.x[0])
    return Rating(found.fun, slope, found.x[1] - slope * centre)


def _aligned(weights: Floats, fits: Floats, squares: Floats, intercept: bool) -> Floats:
    """A fold's directions, with the mean and spread that the full ``fits``' margins have.

    Without a bag of high share, a fit's intercept falls. With few bags that would hide the signal.
    """
    d = len(squares) - intercept
    own, wanted = (np.sqrt(each[:, :d] ** 2 @ squares[:d]) for each in (weights, fits))
    scales = np.divide(wanted, own, out=np.zeros_like(own), where=own > 0)
    return np.column_stack([scales[:, None] * weights[:, :d], fits[:, d:]])


def _components(moments: Floats, centre: Floats) -> Floats:
    """The map from centred features to the principal components of the standardised ones."""
    white = whitening(moments, centre)
    return np.asarray(white / np.sqrt(moments.diagonal() @ white**2))


def _folds(bags: Bags, rng: Generator) -> Ints:
    """Deal the bags out in the order of their shares, so that each fold has high and low ones."""
    order = np.lexsort((rng.random(len(bags)), bags.counts / bags.sizes))
    return np.asarray(np.argsort(order) % FOLDS)
