"""Many independent runs of our own Algorithms 2 to 4, on drawn bags or on undrawn ones."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

import theory
from llpverify.algorithms.paper import BagStream, UndrawnBags, learn_mean, learn_spectral
from llpverify.algorithms.paper.stream import OneType
from llpverify.arrays import CHUNK_VALUES, Floats
from llpverify.problems import Problem, fixed_count_bags
from llpverify.problems.undrawn import Oracle


class Runs(NamedTuple):
    """One entry a run: Pr[f ≠ h], |r̂ - r*| up to sign, and the whitened angle up to sign."""

    error: Floats
    distance: Floats
    angle: Floats


def learn_often(
    problem: Problem,
    m: int,
    q: int,
    k: int,
    runs: int,
    rng: Generator,
    algorithm: int,
    pooled: bool,
    s: int | None = None,
) -> Runs:
    """Run on m fresh bags each time. Balanced bags get the better sign.

    With ``s``, the m bags are not drawn, and s further ones choose the sign and the offset.
    """
    samples: Iterable[OneType] = (
        repeat(UndrawnBags(Oracle(problem, q, k), m, s, rng), runs)
        if s
        else _drawn(problem, m, q, k, runs, rng)
    )
    learn = learn_mean if algorithm == 3 else learn_spectral
    learned = [learn(bags, rng, fit_intercept=algorithm == 4, pooled=pooled) for bags in samples]
    normals, offsets = map(np.array, zip(*(each.halfspace for each in learned), strict=True))
    signs = np.array([1, -1] if 2 * k == q else [1])[:, None]
    planes = signs[..., None] * normals, signs * offsets
    errors = theory.disagreement(problem.mean, problem.cov, *problem.target, *planes).min(axis=0)
    angle = theory.whitened_angle(problem.cov, problem.normal, normals)
    distances = [np.linalg.norm(normals - sign * problem.normal, axis=1) for sign in (1, -1)]
    return Runs(errors, np.minimum(*distances), np.minimum(angle, np.pi - angle))


def search_bags(algorithm: int, epsilon: float, q: int, k: int, near: float) -> int:
    """An s that adds little to an error of about ε, where the paper asks for d/ε² and more.

    The sign needs some hundred bags, unless they are large and nearly balanced. The offset needs
    about ``near`` rows of each class within ε of the plane. It then adds a share of about
    near^(-2/3)/2, and with the true normal it is off by ε with a chance of at most exp(-2 near).
    """
    return ceil(max(200, 8 * near, near / (epsilon * min(k, q - k)))) if algorithm == 4 else 100


def _drawn(
    problem: Problem, m: int, q: int, k: int, runs: int, rng: Generator
) -> Iterator[BagStream]:
    """Small data sets are drawn several at a time."""
    together = max(1, CHUNK_VALUES // (m * q * problem.dim))
    for start in range(0, runs, together):
        count = min(together, runs - start)
        for bags in fixed_count_bags(problem, count * m, q, k, rng).rows.reshape(count, m, q, -1):
            yield BagStream.of(bags, k)
