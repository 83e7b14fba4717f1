"""The ratio ρ, and why its maximiser is the normal (Section 4)."""

from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from scipy.special import ndtr

import theory
from llpverify.algorithms.paper.spectral import ratio_directions
from llpverify.claims.paper._ratio import covariances, ratio_in_every_direction
from llpverify.claims.quadrature import bag_law
from llpverify.claims.sampling import draw_problem, pair_products, whitened_bags
from llpverify.claims.strategies import (
    bag_types,
    conditions,
    dimensions,
    ells,
    gaussians,
    grid,
    parameters,
)
from llpverify.engine import (
    Checks,
    Function,
    Trial,
    at_least,
    at_most,
    claim,
    equal,
    function_of_means,
    mean_of,
    untestable,
)
from theory import generalisation, sample_sizes

DELTA = 0.1
"""The δ at which the sample sizes are read. It enters them only through a logarithm."""


@claim(
    "exponent-bookkeeping",
    "Section 4, Section 4.1",
    formula=r"\varepsilon_1^{-2} \propto C^4 q^4/\varepsilon^4,\quad C^6 q^4,\quad C^6 q^8",
    form="reconstructed",
    over=parameters(q=st.integers(10**4, 10**6), condition=conditions(), epsilon=grid(0.01, 0.5)),
)
def exponent_bookkeeping(q: int, condition: float, epsilon: float) -> Checks:
    """Each sample size of Section 4 has the powers that substituting into the last one gives.

    The powers are printed. They come from κ3 and θ, which are reconstructed.
    """

    def sizes(epsilon: float, q: int, condition: float) -> ArrayLike:
        gap, closeness = theory.kappa3(q, 1), epsilon / (4 * np.sqrt(condition))
        moments = gap * closeness**2 / (4 * theory.theta(q, 1, condition) * (2 + gap))
        balanced, signed = (epsilon / np.sqrt(condition) / more for more in (1, q))
        steps = [sample_sizes.lemma_4_1(e, DELTA, 2, q, condition) for e in (balanced, signed)]
        return np.log2([sample_sizes.lemma_3_1(moments, DELTA, 2), *steps])

    def stated(epsilon: float, q: int, condition: float) -> ArrayLike:
        lemma = sample_sizes.lemma_4_1(epsilon, DELTA, 2, q, condition)
        theorem = sample_sizes.theorem_1_4(epsilon, DELTA, 2, q, condition)
        return np.log2([lemma, theorem / float(q) ** 4, theorem])

    base = (epsilon, q, condition)
    doubled = [
        (epsilon / 2, q, condition),
        (epsilon, 2 * q, condition),
        (epsilon, q, 2 * condition),
    ]
    found, claimed = (np.array([f(*at) for at in doubled]) - f(*base) for f in (sizes, stated))
    # κ3 and θ at k = 1 are powers of q only up to a factor 1 + O(1/q).
    yield equal("powers of 1/ε, q and λmax/λmin", found, claimed, scale=1, rtol=50 / q)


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
    """κ1, κ2, κ3 and ρ are what sampled bags show."""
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


@claim(
    "lemma-4.4",
    "Lemma 4.4",
    formula=r"\rho(r) = \frac{r^T \Sigma_D r}{r^T \Sigma_B r} = "
    r"2 + \frac{\gamma(r)^2 \kappa_2}{1 - \gamma(r)^2 \kappa_1} \le \rho(r^*)",
    form="reconstructed",
    over=parameters(bag_types(50), d=dimensions(), condition=conditions()),
    corners=[{"q": 2, "k": 1, "d": 2}, {"q": 50, "k": 35, "d": 50, "condition": 100}],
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
)
def exact_moments(trial: Trial, q: int, k: int, **shape: Any) -> Checks:
    """On the exact moments, the spectral step of Algorithms 2 and 4 returns ±r*."""
    problem = draw_problem(trial, shape)
    Sigma_B, Sigma_D = covariances(problem, q, k)
    top = ratio_directions(Sigma_D, Sigma_B)[1][:, -1]
    angle = theory.whitened_angle(problem.cov, problem.normal, top)
    gap = bag_law(q, k, problem.ell).rho() - 2
    # Rounding moves an eigenvector by eps times the condition of Σ_B, over the spectral gap.
    rounding = 100 * np.finfo(float).eps * np.linalg.cond(Sigma_B) / gap
    yield equal("sine of the angle to r*", np.sin(angle), 0, scale=1, rtol=rounding)


@claim(
    "section-4.1-steps",
    "Section 4.1",
    formula=r"|\gamma| \le 1 - \varepsilon_2^2/2,\quad \rho(r^*) = 2 + \kappa_3,"
    r"\quad \rho(r^*) - \rho(r) \ge \kappa_3\, \varepsilon_2^2/2",
    form="reconstructed",
    over=parameters(bag_types(50), condition=conditions()),
    corners=[{"q": 10, "k": 8, "condition": 1.0}],
)
def steps_of_lemma_4_1(q: int, k: int, condition: float) -> Checks:
    """A direction ε2 away from ±r* has a ratio lower by κ3 ε2²/2, which ε1 cannot bridge.

    The chosen ε1 = κ3 ε2²/(4θ (2 + κ3)) also meets the condition of Lemma B.4. These steps are
    printed, while κ3 and θ are reconstructed.
    """
    angles = np.linspace(0.1, np.pi - 0.1, 31)
    directions, normal = np.column_stack([np.cos(angles), np.sin(angles)]), np.array([1.0, 0.0])
    eps2 = np.min([np.linalg.norm(directions - s * normal, axis=1) for s in (1, -1)], axis=0)
    gamma = theory.gamma(np.eye(2), normal, directions)
    yield at_most("|γ|", abs(gamma), 1 - eps2**2 / 2, scale=1)
    law, kappa3 = bag_law(q, k), theory.kappa3(q, k)
    best, ratios = law.rho(), law.rho(gamma)
    yield equal("ρ(r*)", best, 2 + kappa3)
    gap = kappa3 * eps2**2 / 2
    yield at_least("ρ(r*) - ρ(r)", best - ratios, gap, rtol=1e-12 * best / gap)
    drift = gap / (2 * best)
    yield at_least("least ratio of r*", best * (1 - drift), ratios * (1 + drift))
    eps1 = drift / theory.theta(q, k, condition)
    yield at_most("ε1", eps1, law.of_row / (2 * condition))
