"""Many independent runs of Algorithms 1 to 4, and the exponents that their errors reveal."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

import theory
from llpverify import reference
from llpverify.problems import Halfspace, Problem, fixed_count_bags
from llpverify.problems.arrays import CHUNK_VALUES, Floats
from llpverify.verification.comparisons import Comparison, Options, at_most
from llpverify.verification.measurements import Estimate, mean_of

DELTA = 0.1
"""The δ at which bounds are read. It enters them only through a logarithm."""

WHOLE_POWERS = Options(scale=1, rtol=0.3, resolution=1.5)
"""Exponents are whole numbers, and lower-order terms (d - 1 for d) may add 0.3 to a slope."""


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


@dataclass(frozen=True)
class Setting:
    """m bags of a problem whose normal is the longest axis of Σ, where r̂ strays the most."""

    m: int
    d: int = 3
    q: int = 3
    k: int = 1
    ell: float = 0.0
    condition: float = 1.0
    shift: float = 0.0

    def problem(self) -> Problem:
        axes = np.eye(self.d)
        cov = axes + (self.condition - 1) * np.outer(axes[0], axes[0])
        return Problem(self.shift * axes[1], cov, axes[0], -self.ell * np.sqrt(self.condition))


class Measured(NamedTuple):
    """The errors at one setting, with a row for each run."""

    at: Setting
    errors: Floats


Bound = Callable[[float, Setting], ArrayLike]
"""The sample sizes for an ε at a setting, one for each column of errors."""


def power_of_accuracy(few: Measured, many: Measured) -> Estimate:
    """The p in m ∝ ε^-p, where ε is the root mean square error."""
    fall = _log_ratio(few.errors**2, many.errors**2)
    power = 2 * np.log(many.at.m / few.at.m) / fall.value
    return Estimate(power, abs(power / fall.value) * fall.standard_error, fall.degrees_of_freedom)


def accuracy_within(bound: Bound, few: Measured, many: Measured) -> Comparison:
    """The bags needed grow no faster in 1/ε than the bound does."""
    allowed = np.log2(np.divide(bound(0.05, few.at), bound(0.1, few.at)))
    return at_most("power of 1/ε", power_of_accuracy(few, many), allowed, **WHOLE_POWERS)


def power_within(
    bound: Bound, name: str, factor: float, before: Measured, after: Measured
) -> Comparison:
    """As ``name`` grows by ``factor``, the bags needed grow no faster than the bound does.

    The error falls as 1/√m, so the bags needed for a fixed ε are in proportion to m E error².
    """
    power = _log_ratio(after.at.m * after.errors**2, before.at.m * before.errors**2, factor)
    allowed = np.log(np.divide(bound(0.1, after.at), bound(0.1, before.at))) / np.log(factor)
    return at_most(f"power of {name}", power, allowed, **WHOLE_POWERS)


def _log_ratio(above: Floats, below: Floats, base: float = np.e) -> Estimate:
    """The log of the ratio of two independent means, with its standard error to first order."""
    a, b = mean_of(above), mean_of(below)
    spread = np.hypot(a.standard_error / a.value, b.standard_error / b.value)
    freedom = min(a.degrees_of_freedom, b.degrees_of_freedom)
    return Estimate(np.log(a.value / b.value) / np.log(base), spread / np.log(base), freedom)
