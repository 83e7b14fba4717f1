"""The definitions and small steps of Appendix E."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

import theory
from llpverify import reference
from llpverify.problems.arrays import Floats
from llpverify.verification import Checks, Trial, at_least, at_most, claim, equal
from llpverify.verification.sampling import draw_problem, our_bags
from llpverify.verification.strategies import (
    bag_types,
    conditions,
    dimensions,
    ells,
    grid,
    parameters,
)
from theory import tails

_PROBLEMS = parameters(d=dimensions(), ell=ells(), condition=conditions(), shift=grid(0, 5, 1))
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(64)


def _integral_rule(start: float, stop: float) -> tuple[Floats, Floats]:
    """Gauss-Legendre nodes and weights, exact to rounding for the Gaussian integrands here."""
    half = (stop - start) / 2
    return start + half * (_NODES + 1), half * _WEIGHTS


@claim(
    "definition-E.1",
    "Definition E.1",
    formula=r"\mathbb{E}\, e^{g^2/4} = \sqrt{2},\quad \|X\|_{\psi_2} \le \sqrt{3}\, K_1",
    form="printed",
    over=parameters(ell=ells(30), share=grid(0, 1, 10)),
    corners=[{"ell": 30.0, "share": 1.0}],
)
def subgaussian_norm(ell: float, share: float) -> Checks:
    """A Gaussian has E exp(g²/4) = √2, and a tail scale K gives a ψ2 norm of at most K0 K.

    The check takes K0 = √3, and a row of a bag with its scale K1.
    """

    def moment(share: float, ell: float, norm: float) -> float:
        """E exp(X²/norm²), by parts from the tail, which has a kink at |ℓ|."""
        t, weights = np.hstack(
            [_integral_rule(0, abs(ell)), _integral_rule(abs(ell), abs(ell) + 14)]
        )
        slope = 2 * t / norm**2 * np.exp((t / norm) ** 2)
        return float(1 + weights @ (slope * tails.tail(t, share, ell)))

    yield equal("E exp(g²/4)", moment(0.5, 0, 2), np.sqrt(2))
    yield at_most("E exp(X²/(3 K1²))", moment(share, ell, np.sqrt(3) * tails.row_scale(ell)), 2)


@claim(
    "appendix-E-steps",
    "Lemma E.4, Lemma E.6",
    formula=r"1 - \Phi(2) > 1/50,\quad 1 - \Phi(\ell) \ge e^{-2\ell^2},"
    r"\quad \mathbb{E}[g \mid g > \ell] \le 2\ell \quad (\ell \ge 2)",
    form="printed",
    over=parameters(ell=grid(2, 15, 20)),
    corners=[{"ell": 2.0}],
)
def elementary_steps(ell: float) -> Checks:
    """The elementary inequalities that Appendix E leaves to the reader are true."""
    yield at_least("E.2's bound at 2", tails.gaussian_tail_bounds(2)[0], 1 / 50)
    yield at_least("2 exp(-t²/2) up to t = 1", 2 * np.exp(-(np.linspace(0, 1) ** 2) / 2), 1)
    yield at_least("2 exp(-t²/20) up to t = 3", 2 * np.exp(-(np.linspace(0, 3) ** 2) / 20), 1)
    t = np.linspace(3, 30)
    yield at_most("100 exp(-t²/2) from t = 3", 100 * np.exp(-(t**2) / 2), 2 * np.exp(-(t**2) / 20))
    yield at_least("1/ℓ - 1/ℓ³", 1 / ell - 1 / ell**3, 1 / (2 * ell))
    yield at_most("exp(-3ℓ²/2)", np.exp(-1.5 * ell**2), 1 / (2 * ell * np.sqrt(2 * np.pi)))
    yield at_least("E.2's bound at ℓ", tails.gaussian_tail_bounds(ell)[0], np.exp(-2 * ell**2))
    squares = 5 * ell**2 * np.geomspace(1, 100)
    yield at_least("exponent from t² = 5ℓ²", squares / 2 - 2 * ell**2, squares / (10 * ell**2))
    yield at_most("E[g | g > ℓ]", theory.truncated_mean(ell), 2 * ell)


@claim(
    "centring",
    "Lemma E.10",
    formula=r"\left\|\hat\Sigma - \frac{1}{N}\sum_i (Z_i - \mu)(Z_i - \mu)^T\right\|"
    r" = \|\hat\mu - \mu\|^2",
    form="reconstructed",
    over=parameters(bag_types(), _PROBLEMS, m=st.integers(2, 50)),
)
def centring(trial: Trial, q: int, k: int, m: int, **shape: Any) -> Checks:
    """Centring at the sample mean costs the squared error of that mean, so at most ε²/4."""
    problem = draw_problem(trial, shape)
    bags = our_bags(trial, problem, m, q, k)
    mean = theory.bag_moments(problem.mean, problem.cov, *problem.target, q, k).mu_B
    estimate, rows = reference.estimate_moments(bags, trial.rng), (bags - mean).reshape(m * q, -1)
    about_the_mean = rows.T @ rows / len(rows)
    cost = np.linalg.norm(estimate.Sigma_B - about_the_mean, 2)
    yield equal("cost", cost, np.sum((estimate.mu_B - mean) ** 2), scale=np.trace(about_the_mean))


@claim(
    "lemma-E.13",
    "Lemma E.13",
    formula=r"r^T(\Gamma U^T Z + \mu) + c = \|\Gamma r\|\,(Z_1 + \ell),"
    r"\quad \ell = \frac{r^T\mu + c}{\|\Gamma r\|}",
    form="reconstructed",
    over=_PROBLEMS,
    corners=[{"d": 3, "ell": 1.0, "condition": 10.0, "shift": 2.0}],
)
def normal_form(trial: Trial, **shape: Any) -> Checks:
    """After whitening and a rotation, the label is pos(Z1 + ℓ).

    This ℓ is minus that of Theorem 1.5.
    """
    problem = draw_problem(trial, shape)
    values, vectors = np.linalg.eigh(problem.cov)
    root = vectors * np.sqrt(values) @ vectors.T
    image = root @ problem.normal
    rotation = np.linalg.svd(image[None]).Vh
    rotation *= np.sign(rotation[0] @ image)
    z = trial.rng.standard_normal((20, problem.dim))
    margins = (z @ rotation @ root + problem.mean) @ problem.normal + problem.offset
    stated = z[:, 0] - theory.ell(problem.mean, problem.cov, *problem.target)
    rounding = 1e-12 * shape["condition"]  # The root loses the digits of λmax/λmin.
    yield equal("margin", margins / np.linalg.norm(image), stated, scale=1, rtol=rounding)
