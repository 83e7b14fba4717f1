"""The ratio ρ, and why its maximiser is the normal."""

from typing import Any

import numpy as np

import theory
from llpverify.algorithms.paper.spectral import ratio_directions
from llpverify.problems import Problem
from llpverify.problems.arrays import Floats
from llpverify.problems.instances import covariance
from llpverify.verification import Checks, Function, Trial, at_most, claim, equal
from llpverify.verification.quadrature import RTOL, bag_law
from llpverify.verification.sampling import draw_problem
from llpverify.verification.strategies import (
    bag_types,
    conditions,
    dimensions,
    ells,
    gaussians,
    grid,
    parameters,
)


@claim(
    "lemma-4.4",
    "Lemma 4.4",
    formula=r"\rho(r) = \frac{r^T \Sigma_D r}{r^T \Sigma_B r} = "
    r"2 + \frac{\gamma(r)^2 \kappa_2}{1 - \gamma(r)^2 \kappa_1} \le \rho(r^*)",
    form="reconstructed",
    over=parameters(bag_types(50), d=dimensions(), condition=conditions()),
    corners=[{"q": 2, "k": 1, "d": 2}],
)
def centred(trial: Trial, rho: Function, q: int, k: int, **shape: Any) -> Checks:
    """Under N(0, Σ), ρ(r) depends on r only through γ(r), and is largest at ±r*.

    That includes q = 2, which the paper's theorems leave out and its experiments use.
    """
    yield from _ratio_in_every_direction(trial, rho, draw_problem(trial, shape), q, k)


@claim(
    "lemma-C.4",
    "Lemma C.4",
    formula=r"\rho(r) = 2 + \frac{\gamma(r)^2 \kappa_2(q, k, \ell)}"
    r"{1 - \gamma(r)^2 \kappa_1(q, k, \ell)} \le \rho(r^*)",
    form="reconstructed",
    over=parameters(bag_types(50), gaussians(6, 30)),
)
def general(trial: Trial, rho: Function, q: int, k: int, **shape: Any) -> Checks:
    """The same holds under N(μ, Σ) and with an offset."""
    yield from _ratio_in_every_direction(trial, rho, draw_problem(trial, shape), q, k)


@claim(
    "lemma-4.5",
    "Lemma 4.5",
    formula=r"r^* \parallel \Sigma_B^{-1/2}\,\mathrm{TopEigenvector}"
    r"(\Sigma_B^{-1/2} \Sigma_D \Sigma_B^{-1/2})",
    form="reconstructed",
    over=parameters(bag_types(50), gaussians(8, 10)),
    examples=20,
)
def exact_moments(trial: Trial, q: int, k: int, **shape: Any) -> Checks:
    """On the exact moments, the spectral step of Algorithms 2 and 4 returns ±r*."""
    problem = draw_problem(trial, shape)
    Sigma_B, Sigma_D = _covariances(problem, q, k)
    top = ratio_directions(Sigma_D, Sigma_B)[1][:, -1]
    angle = theory.whitened_angle(problem.cov, problem.normal, top)
    gap = theory.rho(1, q, k, problem.ell) - 2
    # Rounding moves an eigenvector by eps times the condition of Σ_B, over the spectral gap.
    rounding = 100 * np.finfo(float).eps * np.linalg.cond(Sigma_B) / gap
    yield equal("sine of the angle to r*", np.sin(angle), 0, scale=1, rtol=rounding)


@claim(
    "theorem-B.5",
    "Theorem B.5",
    formula=r"\arg\max_r \frac{r^T A r}{r^T B r} \parallel "
    r"B^{-1/2}\,\mathrm{TopEigenvector}(B^{-1/2} A B^{-1/2})",
    form="reconstructed",
    over=parameters(d=dimensions(), condition=conditions()),
)
def any_two_matrices(trial: Trial, d: int, condition: float) -> Checks:
    """For positive definite A and B, that direction attains the largest ratio of any."""
    A, B = (covariance(np.geomspace(1, top, d), trial.instance) for top in (10, condition))
    values, vectors = np.linalg.eigh(B)
    root = vectors / np.sqrt(values) @ vectors.T
    printed = root @ np.linalg.eigh(root @ A @ root)[1][:, -1]
    ours = ratio_directions(A, B)[1][:, -1]
    rivals = printed + np.geomspace(1e-3, 10, 200)[:, None] * trial.rng.standard_normal((200, d))
    best = _ratio(A, B, printed)
    yield equal("ratio at our direction", _ratio(A, B, ours), best, rtol=RTOL)
    yield at_most("ratio at other directions", _ratio(A, B, rivals), best, rtol=RTOL)


@claim(
    "lemma-B.4",
    "Lemma B.4",
    formula=r"\|E_B\|, \|E_D\| \le \varepsilon\lambda_{\max} \;\Rightarrow\; "
    r"|\hat\rho(r) - \rho(r)| \le \theta\varepsilon\rho(r)",
    form="reconstructed",
    over=parameters(
        bag_types(50), ell=ells(6), condition=conditions(), tilt=grid(0, 1.5), share=grid(0.01, 1)
    ),
    corners=[{"q": 10, "k": 8, "ell": 0, "condition": 10, "tilt": 0, "share": 1}],
    examples=60,
)
def perturbed(
    theta: Function, q: int, k: int, ell: float, condition: float, tilt: float, share: float
) -> Checks:
    """Errors of ε λmax in the two covariances move ρ by at most the share θ ε.

    ε is ``share`` of its limit (1 - max(0, κ1))/(2 λmax/λmin). The worst errors for every direction
    are multiples of I with opposite signs. ``tilt`` turns r* away from the least variance.
    """
    cov, normal = np.diag([1, condition]), np.array([np.cos(tilt), np.sin(tilt)])
    problem = Problem([0, 0], cov, normal, -ell * np.sqrt(normal @ cov @ normal))
    Sigma_B, Sigma_D = _covariances(problem, q, k)
    epsilon = share * min(1, bag_law(q, k, ell).of_row) / (2 * condition)
    angles = np.linspace(0, np.pi, 60, endpoint=False)
    r = np.column_stack([np.cos(angles), np.sin(angles)])
    errors = [sign * epsilon * condition * np.eye(2) for sign in (1, -1)]
    moved = np.array([_ratio(Sigma_D + E, Sigma_B - E, r) for E in errors])
    change = abs(moved / _ratio(Sigma_D, Sigma_B, r) - 1)
    yield at_most("relative change of ρ", change, theta(q, k, condition, ell) * epsilon, rtol=RTOL)


def _ratio_in_every_direction(
    trial: Trial, rho: Function, problem: Problem, q: int, k: int
) -> Checks:
    Sigma_B, Sigma_D = _covariances(problem, q, k)
    r = np.vstack([-problem.normal, trial.rng.standard_normal((7, problem.dim))])
    gammas, ratios = theory.gamma(problem.cov, problem.normal, r), _ratio(Sigma_D, Sigma_B, r)
    predicted = [rho(float(gamma), q, k, problem.ell) for gamma in gammas]
    yield equal("ρ(r)", ratios, predicted, rtol=RTOL)
    yield at_most("ρ(r) against ρ(r*)", ratios[1:], ratios[0], rtol=RTOL)


def _covariances(problem: Problem, q: int, k: int) -> tuple[Floats, Floats]:
    """Σ_B and Σ_D from integrals along the normal, and variances 1 and 2 across it."""
    law, factor = bag_law(q, k, problem.ell), problem.factor
    across = np.ones(problem.dim - 1)
    rows, differences = np.r_[law.of_row, across], np.r_[law.of_difference, 2 * across]
    return factor * rows @ factor.T, factor * differences @ factor.T


def _ratio(A: Floats, B: Floats, r: Floats) -> Floats:
    return np.asarray(np.vecdot(r @ A, r) / np.vecdot(r @ B, r))
