"""Bags with a random label sum (Appendix H)."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

import theory
from llpverify.algorithms.paper.spectral import ratio_directions
from llpverify.arrays import Floats
from llpverify.claims import specification as exact
from llpverify.claims.quadrature import RTOL, mixture_law
from llpverify.claims.sampling import draw_problem, pair_products
from llpverify.claims.strategies import ells, gaussians, label_sum_weights, parameters
from llpverify.engine import (
    Checks,
    Estimate,
    Trial,
    claim,
    equal,
    function_of_means,
    mean_of,
    provable,
    untestable,
)
from llpverify.engine.proofs import Proofs, Real, Steps, prove, refutation
from llpverify.problems import Problem, iid_bags, mixed_count_bags
from theory import as_printed

OVERDISPERSED = [0, 0.5, 0, 0, 0, 0, 0, 0, 0, 0.5, 0]

MIXTURES: dict[str, Any] = {"q": "2..inf", "p": "[0, 1]", "variance": "[0, inf)", "ell": exact.LINE}
"""Any q, p̄ = E K/q and Var K."""

ONE_OR_FOUR: dict[str, Any] = {"q": 5, "mean": 2.5, "variance": 2.25}
"""The label sum K is 1 or 4, with equal chances."""


DEFINITION = untestable(
    "definition-H.1",
    "Definition H.1",
    "A definition. The claims of erratum F1 draw their bags from this oracle.",
)


@provable(
    "equation-54-printed",
    "Appendix H",
    formula=r"\Sigma_B = \sum_k p_k^2\,\Sigma_{Bk}",
    form="reconstructed",
    erratum="F1",
    expected="refuted",
)
def variance_across() -> Proofs:
    """Equation (54): across r*, where each oracle has variance 1, their mixture has Σ p_k²."""

    def steps(q: Real, mean: Real, variance: Real) -> Steps:
        yield exact.along(q, mean, 0, 0, variance).of_row > 0.5**2 + 0.5**2

    name = "With K = 1 or 4, the variance across r* exceeds Σ p_k²"
    yield refutation(prove(name, steps, **ONE_OR_FOUR))


def _ratio_of_a_mixture() -> Proofs:
    def sums(w0: Real, w1: Real, w2: Real) -> Steps:
        weights, K = np.array([w0, w1, w2, 1 - w0 - w1 - w2]), np.arange(4)
        yield theory.mixtures.label_sum(weights) == (
            3,
            weights @ K,
            weights @ K**2 - (weights @ K) ** 2,
        )

    def steps(q: Real, p: Real, variance: Real, ell: Real, gamma: Real) -> Steps:
        row, other = (exact.along(q, q * p, ell, cosine, variance) for cosine in (1, gamma))
        room, weights = q * p * (1 - p) - variance, (q, q * p, variance)
        gap = exact.class_mean(ell, 1) - exact.class_mean(ell, 0)
        kappa2 = 2 * gap**2 * room / (q * (q - 1))
        yield row.rho == 2 + kappa2 / exact.along(q, q * p, ell).of_row
        yield theory.mixture_rho(gamma, weights, ell) == other.rho
        yield gamma**2 == 1 or np.sign(row.rho - other.rho) == np.sign(room)

    name = "ρ is as stated, and ρ(r*) - ρ(r) has the sign of q p̄ (1 - p̄) - Var K"
    yield prove("E K and Var K, at q = 3", sums, w0="[0, 1]", w1="[0, 1-w0]", w2="[0, 1-w0-w1]")
    yield from exact.about_bags(name, steps, **MIXTURES, gamma="[-1, 1]")


def _moments_of_a_mixture() -> Proofs:
    def steps(q: Real, p: Real, variance: Real, ell: Real, **entries: Real) -> Steps:
        mean, cov, normal = exact.arrays(entries, **exact.GAUSSIAN)
        weights = q, q * p, variance
        yield normal @ cov @ normal <= 0 or exact.agree(
            theory.mixture_moments(mean, cov, normal, -ell, weights),
            exact.in_space(q, q * p, ell, mean, cov, normal, variance),
        )

    yield from _ratio_of_a_mixture()
    name = "μ_B, Σ_B and Σ_D for any mean m, covariance S and normal r"
    yield exact.given_classes(name, steps, **MIXTURES, **exact.unknowns(**exact.GAUSSIAN))


@claim(
    "equation-54-corrected",
    "Appendix H",
    formula=r"\Sigma_B = \sum_k p_k \Sigma_{Bk} + \mathrm{Cov}_k(\mu_{Bk}),\quad "
    r"\Sigma_D = \sum_k p_k \Sigma_{Dk}",
    form="corrected",
    erratum="F1",
    over=parameters(gaussians(), weights=label_sum_weights()),
    corners=[{"weights": OVERDISPERSED, "d": 2}],
    examples=10,
    proof=_moments_of_a_mixture,
)
def total_covariance(trial: Trial, weights: list[float], **shape: float) -> Checks:
    """The moments of a mixture follow by total covariance, and r* is an extreme of their ratio.

    It is the maximum if Var K < q p̄ (1 - p̄), and the minimum if Var K is larger.
    """
    problem = draw_problem(trial, shape)
    mu_B, Sigma_B, Sigma_D = mixture_law(weights, problem.ell).moments(problem)
    stated = theory.mixture_moments(problem.mean, problem.cov, *problem.target, weights)
    scale = abs(Sigma_B).max()
    yield equal("μ_B", mu_B, stated.mu_B, scale=np.sqrt(scale), rtol=RTOL)
    yield equal("Σ_B", Sigma_B, stated.Sigma_B, scale=scale, rtol=RTOL)
    yield equal("Σ_D", Sigma_D, stated.Sigma_D, scale=scale, rtol=RTOL)
    extreme = ratio_directions(Sigma_D, Sigma_B)[0][-1 if _overdispersion(weights) < 0 else 0]
    # An eigenvalue of the ratio carries eps times the condition, which is at most 1e5.
    predicted = theory.mixture_rho(1, weights, problem.ell)
    yield equal("that extreme of ρ", extreme, predicted, scale=2, rtol=RTOL)


@provable(
    "lemma-H.2-printed",
    "Lemma H.2",
    formula=r"\min(\|\hat r - r^*\|, \|\hat r + r^*\|) \le \varepsilon",
    form="reconstructed",
    erratum="F1",
    expected="refuted",
)
def mixture_direction_as_printed() -> Proofs:
    """Given enough bags of any mixture of label sums, Algorithm 2 finds the normal to within ε.

    The lemma's sample size is missing from our copy, so this takes the limit of infinitely many
    bags, in which Algorithm 2 maximises ρ. Here Σ = I and ℓ = 0.
    """

    def steps(q: Real, mean: Real, variance: Real, gamma: Real) -> Steps:
        yield exact.along(q, mean, 0, gamma, variance).rho == 2 - 4 * gamma**2 / (5 * np.pi)

    name = "With q = 5 and K = 1 or 4, ρ = 2 - 4γ²/(5π), so its maximisers are √2 away from ±r*"
    yield refutation(prove(name, steps, **ONE_OR_FOUR, gamma="[-1, 1]"))


@provable(
    "lemma-H.2-corrected",
    "Lemma H.2",
    formula=r"\pm r^* \text{ maximises } (q\bar p(1 - \bar p) - \mathrm{Var}\, K)\ \rho(r)",
    form="corrected",
    erratum="F1",
)
def mixture_direction() -> Proofs:
    """In the limit the normal is the top direction if Var K < q p̄ (1 - p̄), else the bottom one.

    At equality ρ is constant, and no number of bags finds the normal this way.
    """
    return _ratio_of_a_mixture()


@provable(
    "lemma-H.4-printed",
    "Lemma H.4",
    formula=r"\rho(r^*) = \max_r \rho(r)",
    form="printed",
    erratum="F1",
    expected="refuted",
)
def normal_maximises() -> Proofs:
    """For any mixture of label sums, the ratio ρ is largest at r*.

    Across r* it is exactly 2. Where the label sum varies more than a binomial, r* gives less.
    """

    def steps(q: Real, mean: Real, variance: Real) -> Steps:
        yield exact.along(q, mean, 0, 1, variance).rho < exact.along(q, mean, 0, 0, variance).rho

    name = "With K = 1 or 4 and ℓ = 0, ρ is smaller along r* than across it"
    yield refutation(prove(name, steps, **ONE_OR_FOUR))


@provable(
    "lemma-H.4-formula-printed",
    "Lemma H.4, Definition H.3",
    formula=r"\rho(r^*) = 2 + \frac{\sum_k p_k^2\,\kappa_2(k)}{\sum_k p_k^2\,(1 - \kappa_1(k))}",
    form="reconstructed",
    erratum="F1",
    expected="refuted",
)
def squared_weights() -> Proofs:
    """The ratio of a mixture has the squared weights p_k².

    They belong to a weighted sum of independent variables, which a mixture is not.
    """

    def steps(q: Real, mean: Real, variance: Real) -> Steps:
        printed = as_printed.mixture_rho(1, [0, 0.5, 0, 0, 0.5, 0])
        yield exact.along(q, mean, 0, 1, variance).rho < printed

    name = "With K = 1 or 4 and ℓ = 0, ρ(r*) is less than the formula gives"
    yield refutation(prove(name, steps, **ONE_OR_FOUR))


@claim(
    "lemma-H.4-corrected",
    "Lemma H.4",
    formula=r"\rho(r^*) = 2 + \frac{\kappa_2}{1 - \kappa_1(\bar p)},\quad "
    r"\kappa_2 = \frac{2\Delta^2\,(q\bar p(1 - \bar p) - \mathrm{Var}\,K)}{q(q - 1)}",
    form="corrected",
    erratum="F1",
    over=parameters(weights=label_sum_weights(6), ell=ells(2)),
    corners=[{"weights": OVERDISPERSED, "ell": 0}],
    examples=5,
    proof=_ratio_of_a_mixture,
)
def ratio_of_a_mixture(trial: Trial, weights: list[float], ell: float) -> Checks:
    """The ratio of a mixture depends on the mean and the variance of its label sum K.

    Here p̄ = E K/q, and Δ is the distance between the class means. Discrepancies are relative to
    2, the ratio across r*.
    """
    q = len(weights) - 1
    m = trial.size(80_000 / (q - 1))
    g = mixed_count_bags(_line(ell), m, q, weights, trial.rng).rows[..., 0]
    yield equal("ρ(r*)", _sampled_rho(g), theory.mixture_rho(1, weights, ell), scale=2)


def _binomial_sums() -> Proofs:
    def steps(q: Real, p: Real, ell: Real, gamma: Real) -> Steps:
        yield exact.along(q, q * p, ell, gamma, variance_of_k=q * p * (1 - p)).rho == 2

    name = "ρ = 2 whenever K has a binomial's mean and variance"
    yield prove(name, steps, q="2..inf", p="[0, 1]", ell=exact.LINE, gamma="[-1, 1]")


@claim(
    "iid-bags",
    "Appendix H",
    formula=r"K \sim \mathrm{Binomial}(q, 1 - \Phi(\ell)) \;\Rightarrow\; \rho(r) = 2",
    over=parameters(q=st.integers(2, 8), ell=ells(2)),
    examples=4,
    proof=_binomial_sums,
)
def no_signal(trial: Trial, q: int, ell: float) -> Checks:
    """Bags of independent rows give the spectral method no signal: ρ is 2 along r* too."""
    g = iid_bags(_line(ell), trial.size(80_000 / (q - 1)), q, trial.rng).rows[..., 0]
    yield equal("ρ(r*)", _sampled_rho(g), 2)
    yield equal("mean of a row", mean_of(g.mean(axis=1)), 0, scale=1)


def _overdispersion(weights: list[float]) -> float:
    """Var K less the variance q p̄ (1 - p̄) of a binomial with the same mean."""
    sums = np.arange(len(weights))
    mean, q = sums @ weights, sums[-1]
    return float((sums - mean) ** 2 @ weights - mean * (1 - mean / q))


def _line(ell: float) -> Problem:
    """N(0, 1) with the label 1 above ℓ: the only coordinate that the labels touch."""
    return Problem([0.0], [[1.0]], [1.0], -ell)


def _sampled_rho(g: Floats) -> Estimate:
    """Var g_D/Var g_B from the values ``g`` of shape (m, q)."""
    samples = (g.mean(axis=1), (g * g).mean(axis=1), pair_products(g, g))
    return function_of_means(lambda m, s, cross: 2 * (s - cross) / (s - m * m), *samples)
