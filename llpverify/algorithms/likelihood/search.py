"""The race between starts: all step together, and the beaten and the duplicated drop out."""

import numpy as np

from llpverify.algorithms.likelihood.fit import Fit, Model
from llpverify.problems import Bags
from llpverify.problems.arrays import Floats

BOLD, NBOLD = 3.0, 10


def race(bags: Bags, models: list[Model], bold: int | None = None) -> list[Fit]:
    """The fits that no other clearly beats, the one with the most evidence first."""
    fits = [Fit(bags, model) for model in models]
    for lap in range(80):
        if lap < (NBOLD if bold is None else bold):
            fits = [fit.step(BOLD) for fit in fits]
            for fit in fits:
                fit.settled = False
        else:
            fits = [fit if fit.settled else fit.step() for fit in fits]
        if lap >= 1:
            fits = _survivors(fits)
        if all(fit.settled for fit in fits):
            break
    return _survivors([_allow_noise(fit) for fit in fits])


def lead(first: Floats, second: Floats) -> float:
    """By how many standard errors the first log-probabilities exceed the second, bag for bag."""
    difference = (first - second).clip(-3, 3)
    return float(difference.sum() / np.sqrt(difference @ difference + 1))


def _survivors(fits: list[Fit]) -> list[Fit]:
    best, *others = sorted(fits, key=lambda fit: -fit.evidence)
    kept = [best]
    for fit in others:
        if lead(best.log, fit.log) < 6 and not any(_alike(fit, other) for other in kept):
            kept.append(fit)
    return kept


def _alike(first: Fit, second: Fit) -> bool:
    a, b = first.model.weights, second.model.weights
    return bool(a @ b >= 0.995 * np.sqrt((a @ a) * (b @ b)))


def _allow_noise(fit: Fit) -> Fit:
    return fit
