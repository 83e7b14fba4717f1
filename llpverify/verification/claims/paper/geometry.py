"""From an error in the normal to an error in the labels."""

from typing import Any

import numpy as np

import theory
from llpverify.problems import Halfspace, iid_bags
from llpverify.problems.arrays import Floats
from llpverify.scoring import exact_error
from llpverify.verification import Checks, Trial, at_most, claim, equal, rate_of
from llpverify.verification.sampling import draw_problem
from llpverify.verification.strategies import conditions, gaussians, grid, log_grid, parameters

TURNS = np.r_[np.linspace(0, np.pi, 40), np.pi / 2 + np.geomspace(1e-5, 0.1, 20)]
"""Directions in the plane, crowded round the second axis, where the variance is least."""


@claim(
    "lemma-2.1",
    "Lemma 2.1",
    formula=r"\left\|\frac{A r_1}{\|A r_1\|} - \frac{B r_2}{\|B r_2\|}\right\| \le "
    r"4\,\frac{\lambda_{\max}(A)}{\lambda_{\min}(A)}\,(\varepsilon_1 + \varepsilon_2)",
    form="reconstructed",
    over=parameters(
        condition=conditions(), error=log_grid(1e-6, 1), step=log_grid(1e-6, 3), axis=grid(0, 3.14)
    ),
    examples=60,
)
def stability(condition: float, error: float, step: float, axis: float) -> Checks:
    """Mapping a unit vector by a matrix and normalising it is stable in both.

    The statement is missing from our copy. This is the form that Section 4.1 uses, for positive
    definite A and B with |A - B| ≤ ε1 |A| and unit vectors with |r1 - r2| ≤ ε2.
    """
    A, bump = np.diag([condition, 1.0]), _unit(np.array(axis))
    B = A + error * condition * np.outer(bump, bump)
    r1, r2 = _unit(TURNS), _unit(TURNS + np.array([[step], [-step]]))
    moved = _distance(_normalised(r1 @ A), _normalised(r2 @ B))
    bound = 4 * condition * (error + _distance(r1, r2))
    yield at_most("distance of the images", moved, bound)


@claim(
    "lemma-2.3",
    "Lemma 2.3",
    formula=r"\Pr[\mathrm{pos}(r^T x + c) \ne \mathrm{pos}(\hat r^T x + c)] \le \varepsilon_1 "
    r"\left(c_0 \sqrt{\lambda_{\max}/\lambda_{\min}} + c_1 \|\mu\|/\sqrt{\lambda_{\min}}\right)",
    form="printed",
    over=parameters(
        condition=conditions(), step=log_grid(1e-4, 3.1), c=grid(-5, 5, 10), shift=grid(0, 30, 1)
    ),
    corners=[
        {"condition": 1, "step": 3.14159, "c": 0, "shift": 0},
        {"condition": 1, "step": 1e-4, "c": 0, "shift": 1000},
    ],
    examples=60,
)
def label_error(condition: float, step: float, c: float, shift: float) -> Checks:
    """Normals within ε1 of each other, with the same offset, rarely disagree on a label.

    The paper leaves c0 open. This takes c0 = 0.523, which rotating one plane into the other proves,
    and the paper's c1 = 1/√(2π). Two dimensions hold both normals, and so the worst case.
    """
    r, other = _unit(TURNS - step / 2), _unit(TURNS + step / 2)
    error = theory.disagreement([shift, 0], np.diag([condition, 1]), r, c, other, c)
    bound = _distance(r, other) * (0.523 * np.sqrt(condition) + shift / np.sqrt(2 * np.pi))
    yield at_most("disagreement", error, bound)


@claim(
    "exact-error",
    "Beyond the paper",
    formula=r"\Pr[f \ne h] = 2\,T(\ell, a) + 2\,T(\ell', a') + [\ell\ell' < 0]",
    over=parameters(gaussians(4, 2), turn=log_grid(0.01, 10), move=grid(-2, 2, 10)),
    examples=8,
)
def closed_form(trial: Trial, turn: float, move: float, **shape: Any) -> Checks:
    """Two Owen's T terms give the share of fresh rows on which two halfspaces disagree.

    Every learner here is scored by this closed form, so no test sample is needed.
    """
    problem = draw_problem(trial, shape)
    normal = problem.normal + turn * trial.instance.standard_normal(problem.dim)
    offset = move * np.sqrt(normal @ problem.cov @ normal) - normal @ problem.mean
    other = Halfspace(normal, float(offset))
    rows, labels = iid_bags(problem, trial.size(40_000), 1, trial.rng)
    differ = rate_of(other.labels(rows[:, 0]) != labels[:, 0])
    yield equal("disagreement", differ, exact_error(problem, other), scale=1)


def _unit(angles: Floats) -> Floats:
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def _normalised(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def _distance(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.linalg.norm(a - b, axis=-1))
