"""Stability and generalisation (Section 2)."""

import numpy as np

import theory
from llpverify.arrays import Floats
from llpverify.claims.paper.appendix_d_generalisation import DELTA, errors_near_the_target
from llpverify.claims.strategies import (
    bag_types,
    conditions,
    dimensions,
    ells,
    grid,
    log_grid,
    parameters,
)
from llpverify.engine import Checks, Function, Trial, at_most, claim, untestable
from theory import generalisation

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
    "theorem-2.2",
    "Theorem 2.2",
    formula=r"\mathrm{BagErr}_{\mathrm{sample}}(h) \le \varepsilon"
    r" \Rightarrow \Pr[f \ne h] \le 4\varepsilon",
    form="reconstructed",
    over=parameters(bag_types(6), d=dimensions(3), ell=ells(2)),
    corners=[{"q": 3, "k": 1, "d": 2, "ell": 0.0}, {"q": 4, "k": 2, "d": 2, "ell": -1.0}],
    examples=6,
)
def sample_to_instances(
    trial: Trial, sample_bags: Function, q: int, k: int, d: int, ell: float
) -> Checks:
    """A halfspace that fails on at most ε of enough bags has an instance error of at most 4ε.

    For balanced bags it is the halfspace or its complement. The check tries 32 halfspaces on each
    sample. It takes C0 = 1 in the sample size of Theorem D.1 and drops the condition ε < 1/(4q), as
    the repair of gap P4 permits.
    """
    m = trial.size(8000)
    sampled, _, wrong = errors_near_the_target(trial, sample_bags, m, q, k, d, ell, 32)
    eps = generalisation.deviation_bound(m, d, q, DELTA, constant=1)
    wrong = np.minimum(wrong, 1 - wrong) if 2 * k == q else wrong
    yield at_most("instance error", wrong[sampled <= eps], 4 * eps)


PROOF_OF_2_2 = untestable(
    "proof-of-theorem-2.2",
    "Theorem 2.2",
    "Theorems D.1 and D.2 give 4(ε + deviation) and not 4ε. That is a gap in the reasoning, "
    "with no false inequality to exhibit; the claim theorem-D.2-sharp closes it.",
    erratum="P4",
)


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


def _unit(angles: Floats) -> Floats:
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def _normalised(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def _distance(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.linalg.norm(a - b, axis=-1))
