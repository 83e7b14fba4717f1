"""What the claims about the ratio ρ share (Section 4, Appendices B and C)."""

import numpy as np

import theory
from llpverify.claims.quadrature import RTOL, bag_law
from llpverify.engine import Checks, Function, Trial, at_most, equal
from llpverify.problems import Problem
from llpverify.problems.arrays import Floats


def ratio(A: Floats, B: Floats, r: Floats) -> Floats:
    """rᵀAr/rᵀBr for each direction r."""
    return np.asarray(np.vecdot(r @ A, r) / np.vecdot(r @ B, r))


def covariances(problem: Problem, q: int, k: int) -> tuple[Floats, Floats]:
    """Σ_B and Σ_D by numerical integration."""
    return bag_law(q, k, problem.ell).moments(problem)[1:]


def ratio_in_every_direction(
    trial: Trial, rho: Function, problem: Problem, q: int, k: int
) -> Checks:
    """Lemmas 4.4 and C.4, at -r* and at seven random directions."""
    Sigma_B, Sigma_D = covariances(problem, q, k)
    r = np.vstack([-problem.normal, trial.rng.standard_normal((7, problem.dim))])
    gammas, ratios = theory.gamma(problem.cov, problem.normal, r), ratio(Sigma_D, Sigma_B, r)
    predicted = [rho(float(gamma), q, k, problem.ell) for gamma in gammas]
    yield equal("ρ(r)", ratios, predicted, rtol=RTOL)
    yield at_most("ρ(r) against ρ(r*)", ratios[1:], ratios[0], rtol=RTOL)
