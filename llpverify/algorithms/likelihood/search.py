"""The search for the best fit and its rivals: a race of starts, then the flip, then noise."""

import numpy as np
from numpy.random import Generator

from llpverify.algorithms.likelihood.data import is_labelled
from llpverify.algorithms.likelihood.fit import Fit, Model
from llpverify.algorithms.likelihood.starts import first_starts, flipped_start, further_starts
from llpverify.algorithms.likelihood.whitening import Basis
from llpverify.problems import Bags
from llpverify.problems.arrays import Floats

MOST_LAPS = 60

RACE_VALUES = 1_000_000
"""After four laps, the race keeps the best two fits and as many as read this many values a lap."""

FEW_BAGS = 16
"""Below this many bags a weight, the first starts may all miss."""

BEATEN = 6.0
"""A fit that trails the best by this many standard errors leaves the race. With m bags no lead
exceeds √m, so there the bar is lower."""

WORTH = 5.0
"""The evidence, in nats, that a model of noise must add."""


def search(bags: Bags, basis: Basis, symmetric: bool, rng: Generator | None = None) -> list[Fit]:
    """The fits that no other clearly beats, the one with the most evidence first.

    If the data set that the bags come from is ``symmetric``, one sign of each start is enough.
    With ``rng`` the search is wider, and some of its starts are random.
    """
    fits = race(bags, first_starts(bags, basis, symmetric))
    if rng is not None and len(bags) > bags.rows.shape[1]:
        fits = survivors(fits + race(bags, further_starts(bags, basis, rng)))
    if not symmetric:
        # The wrong sign explains much too. It gets a race to itself, or it would lose by its age.
        fits = survivors(fits + race(bags, [flipped_start(bags, fits[0].model)]))
    return fits


def race(bags: Bags, models: list[Model]) -> list[Fit]:
    """Step all models together until they settle, and drop the beaten ones on the way."""
    fits = [Fit(bags, model).levelled(lack=len(bags) / 10) for model in models]
    for lap in range(MOST_LAPS):
        fits = [fit if fit.settled else fit.step() for fit in fits]
        if lap >= 1:
            fits = survivors(fits)[: 2 + RACE_VALUES // bags.rows.size if lap >= 3 else None]
        if all(fit.settled for fit in fits):
            break
    return fits


def survivors(fits: list[Fit]) -> list[Fit]:
    """By falling evidence, less those that are beaten and those that repeat a better one."""
    best, *others = sorted(fits, key=lambda fit: -fit.evidence)
    kept, beaten = [best], min(BEATEN, max(0.7 * len(best.bags) ** 0.5, 3))
    for fit in others:
        if lead(best.log, fit.log) < beaten and not any(_alike(fit, other) for other in kept):
            kept.append(fit)
    return kept


def lead(first: Floats, second: Floats) -> float:
    """By how many standard errors the first log-probabilities exceed the second, bag for bag.

    No bag counts for more than 3 nats, so a few wrong counts cannot decide a contest.
    """
    difference = (first - second).clip(-3, 3)
    return float(difference.sum() / np.sqrt(difference @ difference + 1))


def leaves_counts_unmet(fit: Fit) -> bool:
    """Whether the fit is further from mixed bags' counts than it would be on separable rows."""
    loss = -fit.log[fit.bags.sizes > 1].sum()
    return bool(loss > 2 * len(fit.model.weights)) and not is_labelled(fit.bags)


def allow_noise(fits: list[Fit]) -> list[Fit]:
    """Try noisy counts in place of noisy labels, for the leading fits that leave counts unmet."""
    best = _with_noise(fits[0])
    if best is fits[0]:
        return fits
    return survivors([best, *map(_with_noise, fits[1:3]), *fits[3:]])


def _with_noise(fit: Fit) -> Fit:
    weights, prior, noise = fit.model
    if any(noise) or not leaves_counts_unmet(fit):
        return fit
    # A blurred plane imitates noise, so start from a sharper one.
    model = Model(2 * weights, prior.widened(2))
    noisy = Fit(fit.bags, model).with_noise().settle(5)
    if noisy.evidence > fit.evidence:
        noisy = noisy.settle()
    return noisy if noisy.evidence > fit.evidence + WORTH else fit


def _alike(first: Fit, second: Fit) -> bool:
    a, b = first.model.weights, second.model.weights
    return bool(a @ b >= 0.995 * np.sqrt((a @ a) * (b @ b)))
