"""The ratio ρ, and why its maximiser is the normal (Section 4)."""

from typing import Any

import numpy as np
from scipy.special import ndtr

import theory
from llpverify.algorithms.paper.spectral import ratio_directions
from llpverify.claims.code.formulas import kappas_are_variances, rho_is_the_ratio
from llpverify.claims.quadrature import RTOL, bag_law, covariances, ratio
from llpverify.claims.sampling import draw_problem, pair_products, whitened_bags
from llpverify.claims.specification import BAGS, ORACLES, about_bags, along, given_classes
from llpverify.claims.strategies import (
    bag_types,
    conditions,
    dimensions,
    ells,
    gaussians,
    parameters,
)
from llpverify.engine import (
    Checks,
    Function,
    Trial,
    at_most,
    claim,
    equal,
    function_of_means,
    mean_of,
    provable,
    untestable,
)
from llpverify.engine.proofs import Proofs, Real, Steps, prove
from llpverify.problems import Problem
from theory import generalisation, sample_sizes


@provable(
    "exponent-bookkeeping",
    "Section 4, Section 4.1",
    formula=r"\varepsilon_1^{-2} \propto C^4 q^4/\varepsilon^4,\quad C^6 q^4,\quad C^6 q^8",
    form="reconstructed",
)
def exponent_bookkeeping() -> Proofs:
    """Each sample size of Section 4 has the powers that substituting into the last one gives.

    The powers are printed. They come from κ3 and θ, which are reconstructed.
    """

    def constant(q: Real, k: Real, epsilon: Real, root: Real) -> Real:
        gap, C = theory.kappa3(q, k), root**2
        eps1 = gap * (epsilon / (4 * root)) ** 2 / (4 * theory.theta(q, k, C) * (2 + gap))
        return epsilon**2 / (C * q) ** 2 / eps1

    def sizes(q: Real, epsilon: Real, root: Real, delta: Real, d: Real) -> Steps:
        C = root**2
        lemma, theorem = (
            size(epsilon, delta, d, q, C)
            for size in (sample_sizes.lemma_4_1, sample_sizes.theorem_1_4)
        )
        yield sample_sizes.lemma_3_1((epsilon / (C * q)) ** 2, delta, d) == lemma
        yield sample_sizes.lemma_4_1(epsilon / root, delta, d, q, C) == theorem / q**4
        yield sample_sizes.lemma_4_1(epsilon / (root * q), delta, d, q, C) == theorem

    ranges: dict[str, Any] = {"q": "2..inf", "epsilon": "(0, 1]", "root": "[1, inf)"}
    name = "With C = root², ε²/(C² q² ε1) is below 2000"
    yield prove(name, lambda **at: constant(**at) < 2000, **ranges, k="1..q-1")
    yield prove("At k = 1 it is above 50", lambda **at: constant(**at) > 50, **ranges, k=1)
    yield prove("Substituting gives each size", sizes, **ranges, delta="(0, 1)", d="1..inf")


@claim(
    "union-bound",
    "Lemma 4.2, Lemma C.2",
    formula=r"\Pr[f \ne h \text{ somewhere in a bag}] \le \frac{q\,\varepsilon'}"
    r"{\Phi(\ell)(1 - \Phi(\ell))},\quad \le 2q\,\varepsilon' \text{ at } \ell = 0",
    form="printed",
    over=parameters(bag_types(50), ell=ells()),
    corners=[{"q": 50, "k": 49, "ell": 3.0}],
    examples=40,
)
def union_bound(q: int, k: int, ell: float) -> Checks:
    """An instance error ε' spoils few bags; at ℓ = 0 each class has mass 1/2, which halves that."""
    angles, moves = np.geomspace(1e-3, 3, 12)[:, None], np.array([0, 1e-3, -1e-3, 0.1, -0.1, 1, -1])
    for name, at, factor in ("ℓ = 0", 0.0, 2), ("any ℓ", ell, 1 / (ndtr(ell) * ndtr(-ell))):
        missed, added = generalisation.class_errors(angles, at, at + moves)
        spoiled = 1 - (1 - missed) ** k * (1 - added) ** (q - k)
        wrong = theory.whitened_disagreement(angles, at, at + moves)
        yield at_most(f"spoiled bags, {name}", spoiled, factor * q * wrong)


KAPPA_BOUNDS = untestable(
    "bounds-on-the-kappas",
    "Definition 4.3, Definition C.3",
    "The bounds listed with these definitions, and their constants K_i, are missing from our "
    "copy. The quantities themselves have claims.",
)


@claim(
    "kappas-sampled",
    "Lemma 4.4, Lemma C.4",
    formula=r"\mathrm{Var}\,g_B = 1 - \kappa_1,\quad \mathrm{Var}\,g_D = 2 - 2\kappa_1 + \kappa_2",
    form="reconstructed",
    over=parameters(bag_types(4), ell=ells(2)),
    corners=[{"q": q, "k": k, "ell": ell} for q, k, ell in ((2, 1, 0), (5, 1, -1), (3, 2, 20))],
    examples=2,
    proof=kappas_are_variances,
)
def kappas(
    trial: Trial,
    sample_bags: Function,
    kappa1: Function,
    kappa2: Function,
    kappa3: Function,
    rho: Function,
    q: int,
    k: int,
    ell: float,
) -> Checks:
    """κ1 and κ2 give the variances of a row and of a difference along the normal.

    The check holds κ1, κ2, κ3 and ρ against sampled bags.
    """
    law = bag_law(q, k, ell)
    problem = draw_problem(trial, {"d": 2, "ell": ell, "condition": 4, "shift": 1})
    z = whitened_bags(trial, sample_bags, problem, trial.size(140_000), q, k)

    def variance_and_excess(gamma: float) -> list[Any]:
        g = z @ [gamma, np.sqrt(1 - gamma**2)] - gamma * law.mean
        return [(g * g) @ np.ones(q) / q, -2 * pair_products(g, g)]

    variance, excess = variance_and_excess(1)
    yield equal("1 - κ1", mean_of(variance), 1 - kappa1(q, k, ell))
    yield equal("κ2", mean_of(excess), kappa2(q, k, ell))
    power = 2 if law.of_row > 1 else 1  # Which side of its min(0, κ1) κ3 is on.
    gap = function_of_means(lambda v, e: e / v**power, variance, excess)
    yield equal("κ3", gap, kappa3(q, k, ell))
    ratio = function_of_means(lambda v, e: 2 + e / v, *variance_and_excess(0.8))
    yield equal("ρ at γ = 0.8", ratio, rho(0.8, q, k, ell))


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


@claim(
    "lemma-4.4",
    "Lemma 4.4",
    formula=r"\rho(r) = \frac{r^T \Sigma_D r}{r^T \Sigma_B r} = "
    r"2 + \frac{\gamma(r)^2 \kappa_2}{1 - \gamma(r)^2 \kappa_1} \le \rho(r^*)",
    form="reconstructed",
    over=parameters(bag_types(50), d=dimensions(), condition=conditions()),
    corners=[{"q": 2, "k": 1, "d": 2}, {"q": 50, "k": 35, "d": 50, "condition": 100}],
    proof=rho_is_the_ratio,
)
def centred(trial: Trial, rho: Function, q: int, k: int, **shape: Any) -> Checks:
    """Under N(0, Σ), ρ(r) depends on r only through γ(r), and is largest at ±r*.

    That includes q = 2, which the paper's theorems leave out and its experiments use.
    """
    yield from ratio_in_every_direction(trial, rho, draw_problem(trial, shape), q, k)


@claim(
    "lemma-4.5",
    "Lemma 4.5",
    formula=r"r^* \parallel \Sigma_B^{-1/2}\,\mathrm{TopEigenvector}"
    r"(\Sigma_B^{-1/2} \Sigma_D \Sigma_B^{-1/2})",
    form="reconstructed",
    over=parameters(bag_types(50), gaussians(8, 10)),
    corners=[{"q": 50, "k": k, "d": 50, "ell": 1, "condition": 100} for k in (1, 25, 49)],
    examples=20,
    proof=rho_is_the_ratio,
)
def exact_moments(trial: Trial, q: int, k: int, **shape: Any) -> Checks:
    """On the exact moments, the top generalised eigenvector is ±r*.

    The check runs the spectral step of Algorithms 2 and 4 on them.
    """
    problem = draw_problem(trial, shape)
    Sigma_B, Sigma_D = covariances(problem, q, k)
    top = ratio_directions(Sigma_D, Sigma_B)[1][:, -1]
    angle = theory.whitened_angle(problem.cov, problem.normal, top)
    gap = bag_law(q, k, problem.ell).rho() - 2
    # Rounding moves an eigenvector by eps times the condition of Σ_B, over the spectral gap.
    rounding = 100 * np.finfo(float).eps * np.linalg.cond(Sigma_B) / gap
    yield equal("sine of the angle to r*", np.sin(angle), 0, scale=1, rtol=rounding)


def separation() -> Proofs:
    """The gap of the ratio, and the choice of ε1, for any ℓ. Here ε2²/2 = 1 - |γ|."""

    def steps(q: Real, k: Real, ell: Real, gamma: Real, share: Real) -> Steps:
        row, kappa3 = along(q, k, ell), theory.kappa3(q, k, ell)
        best, other, gap = row.rho, along(q, k, ell, gamma).rho, kappa3 * (1 - abs(gamma))
        yield best == 2 + kappa3 * (1 - min(0, 1 - row.of_row))
        yield best - other >= kappa3 * (1 - gamma**2) >= gap
        drift = share * gap / (2 * best)
        yield gamma**2 == 1 or (gap > 2 * drift * best >= 0 and best > other)

    name = (
        "ρ(r*) - ρ(r) ≥ κ3 (1 - γ²) ≥ κ3 ε2²/2 > 2θ ε1 ρ(r*) ≥ θ ε1 (ρ(r*) + ρ(r)), "
        "where ε1 is a share of κ3 ε2²/(4θ ρ(r*))"
    )
    return about_bags(name, steps, **ORACLES, gamma="[-1, 1]", share="[0, 1)")


@provable(
    "section-4.1-steps",
    "Section 4.1",
    formula=r"|\gamma| \le 1 - \varepsilon_2^2/2,\quad \rho(r^*) = 2 + \kappa_3,"
    r"\quad \rho(r^*) - \rho(r) \ge \kappa_3\, \varepsilon_2^2/2",
    form="reconstructed",
)
def steps_of_lemma_4_1() -> Proofs:
    """A direction ε2 away from ±r* has a ratio lower by κ3 ε2²/2, which ε1 cannot bridge.

    The chosen ε1 = κ3 ε2²/(4θ (2 + κ3)) also meets the condition of Lemma B.4. These steps are
    printed, while κ3 and θ are reconstructed.
    """

    def distance(gamma: Real) -> Steps:
        eps2_squared = min((gamma - side) ** 2 + 1 - gamma**2 for side in (1, -1))
        yield abs(gamma) == 1 - eps2_squared / 2 >= 0

    def steps(q: Real, k: Real, C: Real) -> Steps:
        row = along(q, k)
        yield row.rho == 2 + theory.kappa3(q, k)
        yield theory.theta(q, k, C) >= 2 * C / min(1, row.of_row)

    yield from separation()
    yield prove("|γ| = 1 - ε2²/2 at the distance ε2 from ±r*", distance, gamma="[-1, 1]")
    name = "ρ(r*) = 2 + κ3, and so ε1 ≤ 1/θ ≤ (1 - max(0, κ1))/(2C)"
    yield given_classes(name, steps, **BAGS, C="[1, inf)")
