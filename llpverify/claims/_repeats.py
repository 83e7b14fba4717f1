"""Many independent runs of our own Algorithms 1 to 4."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

import theory
from llpverify import reference
from llpverify.problems import Halfspace, Problem, fixed_count_bags
from llpverify.problems.arrays import CHUNK_VALUES, Floats


class Runs(NamedTuple):
    """One entry a run: Pr[f ≠ h], |r̂ - r*| up to sign, and the whitened angle up to sign."""

    error: Floats
    distance: Floats
    angle: Floats


def data_sets(
    problem: Problem, m: int, q: int, k: int, runs: int, rng: Generator
) -> Iterator[Floats]:
    """Small data sets are drawn several at a time."""
    together = max(1, CHUNK_VALUES // (m * q * problem.dim))
    for start in range(0, runs, together):
        count = min(together, runs - start)
        yield from fixed_count_bags(problem, count * m, q, k, rng).rows.reshape(count, m, q, -1)


def learn_often(
    problem: Problem,
    m: int,
    q: int,
    k: int,
    runs: int,
    rng: Generator,
    algorithm: int,
    pooled: bool,
) -> Runs:
    """Our own algorithm on fresh bags each time. Balanced bags get the better sign."""

    def learn(bags: Floats) -> Halfspace:
        if algorithm == 4:
            return reference.learn_general(bags, k, rng, pooled=pooled)
        learner = reference.learn_centered if algorithm == 2 else reference.learn_mean
        return Halfspace(learner(bags, k, rng, pooled=pooled))

    learned = [learn(bags) for bags in data_sets(problem, m, q, k, runs, rng)]
    normals, offsets = (np.array(part) for part in zip(*learned, strict=True))

    def error(sign: int) -> Floats:
        plane = sign * normals, sign * offsets
        return theory.disagreement(problem.mean, problem.cov, *problem.target, *plane)

    angle = theory.whitened_angle(problem.cov, problem.normal, normals)
    distances = [np.linalg.norm(normals - sign * problem.normal, axis=1) for sign in (1, -1)]
    errors = np.minimum(error(1), error(-1)) if 2 * k == q else error(1)
    return Runs(errors, np.minimum(*distances), np.minimum(angle, np.pi - angle))
