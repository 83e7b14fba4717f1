"""The paper's Gaussian problems, and variants that each break one of its assumptions."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from llpverify.arrays import Floats
from llpverify.errors import InputError
from llpverify.problems.labelled import LabelledRows
from llpverify.problems.problem import Problem


def _student(shape: tuple[int, int], rng: Generator) -> Floats:
    """Multivariate t with 3 degrees of freedom, scaled to variance 1. It has no fourth moment."""
    return rng.standard_normal(shape) / np.sqrt(rng.chisquare(3, (shape[0], 1)))


def _log_normal(shape: tuple[int, int], rng: Generator) -> Floats:
    """Independent log-normals, as incomes and counts often are, with mean 0 and variance 1."""
    return np.asarray((rng.lognormal(size=shape) - np.exp(0.5)) / np.sqrt(np.e**2 - np.e))


VARIANTS: dict[str, tuple[Callable[[tuple[int, int], Generator], Floats], float]] = {
    "gaussian": (lambda shape, rng: rng.standard_normal(shape), 0),
    "heavy-tailed": (_student, 0),
    "skewed": (_log_normal, 0),
    "noisy": (lambda shape, rng: rng.standard_normal(shape), 0.1),
}
"""How to draw coordinates of mean 0 and variance 1, and the chance that a label is flipped."""

_MOST_ROUNDS = 10_000


def draw_rows(
    problem: Problem, variant: str, n: int, rng: Generator, *, positives: int | None = None
) -> LabelledRows:
    """Draw rows with the problem's mean and covariance, and label them by its halfspace.

    With ``positives``, exactly that many rows are drawn given a positive label.
    """
    coordinates, flip = VARIANTS[variant]
    root = np.linalg.cholesky(problem.cov)

    def draw(size: int) -> LabelledRows:
        rows = coordinates((size, problem.dim), rng) @ root.T + problem.mean
        return LabelledRows(rows, problem.target.labels(rows) ^ (rng.random(size) < flip))

    if positives is None:
        return draw(n)
    labels = rng.permutation(n) < positives
    rows, empty = np.empty((n, problem.dim)), np.ones(n, dtype=bool)
    for _ in range(_MOST_ROUNDS):
        drawn = draw(max(n, 1000))
        for label in (False, True):
            found = drawn.rows[drawn.labels == label]
            places = np.flatnonzero(empty & (labels == label))[: len(found)]
            rows[places], empty[places] = found[: len(places)], False
        if not empty.any():
            return LabelledRows(rows, labels)
    raise InputError("one label is too rare in this problem to draw its rows by rejection")
