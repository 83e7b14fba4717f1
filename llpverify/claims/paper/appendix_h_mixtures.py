"""Bags with a random label sum (Appendix H)."""

import numpy as np
from hypothesis import strategies as st

import theory
from llpverify.algorithms.paper.spectral import ratio_directions
from llpverify.claims.paper._assumptions import assumed_mixtures
from llpverify.claims.quadrature import RTOL, mixture_law
from llpverify.claims.sampling import draw_problem, pair_products
from llpverify.claims.strategies import ells, gaussians, label_sum_weights, parameters
from llpverify.engine import (
    Checks,
    Estimate,
    Trial,
    at_least,
    at_most,
    claim,
    equal,
    function_of_means,
    mean_of,
    untestable,
)
from llpverify.problems import Problem, iid_bags, mixed_count_bags
from llpverify.problems.arrays import Floats
from theory import as_printed

OVERDISPERSED = [0, 0.5, 0, 0, 0, 0, 0, 0, 0, 0.5, 0]

TWO_LABEL_SUMS = assumed_mixtures(10).map(lambda case: {"weights": _weights(**case)})


DEFINITION = untestable(
    "definition-H.1",
    "Definition H.1",
    "A definition. The claims of erratum F1 draw their bags from this oracle.",
)


@claim(
    "equation-54-printed",
    "Appendix H",
    formula=r"\Sigma_B = \sum_k p_k^2\,\Sigma_{Bk}",
    form="reconstructed",
    erratum="F1",
    over=TWO_LABEL_SUMS,
    examples=100,
    expected="refuted",
)
def variance_across(trial: Trial, weights: list[float]) -> Checks:
    """Equation (54): across r*, where each oracle has variance 1, their mixture has Σ p_k²."""
    problem = Problem([0, 0], np.eye(2), [1, 0])
    rows = mixed_count_bags(problem, trial.size(4000), len(weights) - 1, weights, trial.rng).rows
    predicted = np.square(weights).sum()
    yield equal("variance across r*", mean_of(rows[:, 0, 1] ** 2), predicted, resolution=0.1)


@claim(
    "equation-54-corrected",
    "Appendix H",
    formula=r"\Sigma_B = \sum_k p_k \Sigma_{Bk} + \mathrm{Cov}_k(\mu_{Bk}),\quad "
    r"\Sigma_D = \sum_k p_k \Sigma_{Dk}",
    form="corrected",
    erratum="F1",
    over=parameters(gaussians(), weights=label_sum_weights()),
    corners=[{"weights": OVERDISPERSED, "d": 2}],
    examples=20,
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


@claim(
    "lemma-H.2-printed",
    "Lemma H.2",
    formula=r"\min(\|\hat r - r^*\|, \|\hat r + r^*\|) \le \varepsilon",
    form="reconstructed",
    erratum="F1",
    over=assumed_mixtures(30),
    examples=300,
    expected="refuted",
)
def mixture_direction_as_printed(q: int, sums: list[int]) -> Checks:
    """Given enough bags of any mixture of label sums, Algorithm 2 finds the normal to within ε.

    The lemma's sample size is missing from our copy, so the check takes the limit of infinitely
    many bags, and ε = 1/2. The two label sums are equally likely.
    """
    distances, gap = _limit_of_step_3(_weights(q, sums))
    if gap > 1e-9:  # Otherwise ρ is constant, and rounding picks the direction.
        yield at_most("distance from ±r*", distances[-1], 0.5)


@claim(
    "lemma-H.2-corrected",
    "Lemma H.2",
    formula=r"\pm r^* \text{ maximises } (q\bar p(1 - \bar p) - \mathrm{Var}\, K)\ \rho(r)",
    form="corrected",
    erratum="F1",
    over=parameters(weights=label_sum_weights(10)),
    corners=[{"weights": [0, 0.5, 0, 0, 0.5, 0]}, {"weights": [0, 0.5, 0.5, 0]}],
    examples=40,
)
def mixture_direction(weights: list[float]) -> Checks:
    """In the limit the normal is the top direction if Var K < q p̄ (1 - p̄), else the bottom one.

    At equality ρ is constant, and no number of bags finds the normal this way.
    """
    excess = _overdispersion(weights)
    distances, gap = _limit_of_step_3(weights)
    if abs(excess) < 1e-9:
        yield equal("spread of ρ at equality", gap, 0, scale=1)
    else:  # Rounding turns an eigenvector in inverse proportion to the gap.
        yield equal("distance from ±r*", distances[int(excess < 0)], 0, scale=1, rtol=1e-12 / gap)


@claim(
    "lemma-H.4-printed",
    "Lemma H.4",
    formula=r"\rho(r^*) = \max_r \rho(r)",
    form="printed",
    erratum="F1",
    over=TWO_LABEL_SUMS,
    examples=200,
    expected="refuted",
)
def normal_maximises(trial: Trial, weights: list[float]) -> Checks:
    """For any mixture of label sums, the ratio ρ is largest at r*.

    Across r* it is exactly 2. Where the label sum varies more than a binomial, r* gives less.
    """
    g = _along_the_normal(trial, 4000, weights)
    yield at_least("ρ(r*) against ρ across r*", _sampled_rho(g), 2, resolution=0.1)


@claim(
    "lemma-H.4-formula-printed",
    "Lemma H.4, Definition H.3",
    formula=r"\rho(r^*) = 2 + \frac{\sum_k p_k^2\,\kappa_2(k)}{\sum_k p_k^2\,(1 - \kappa_1(k))}",
    form="reconstructed",
    erratum="F1",
    over=TWO_LABEL_SUMS,
    examples=100,
    expected="refuted",
)
def squared_weights(trial: Trial, weights: list[float]) -> Checks:
    """The ratio of a mixture has the squared weights p_k².

    They belong to a weighted sum of independent variables, which a mixture is not.
    """
    g = _along_the_normal(trial, 4000, weights)
    predicted = as_printed.mixture_rho(1, weights)
    yield equal("ρ(r*)", _sampled_rho(g), predicted, resolution=0.1)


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
)
def ratio_of_a_mixture(trial: Trial, weights: list[float], ell: float) -> Checks:
    """The ratio of a mixture depends on the mean and the variance of its label sum K.

    Here p̄ = E K/q, and Δ is the distance between the class means. Discrepancies are relative to
    2, the ratio across r*.
    """
    g = _along_the_normal(trial, 80_000 / (len(weights) - 2), weights, ell)
    yield equal("ρ(r*)", _sampled_rho(g), theory.mixture_rho(1, weights, ell), scale=2)


@claim(
    "iid-bags",
    "Appendix H",
    formula=r"K \sim \mathrm{Binomial}(q, 1 - \Phi(\ell)) \;\Rightarrow\; \rho(r) = 2",
    over=parameters(q=st.integers(2, 8), ell=ells(2)),
    examples=4,
)
def no_signal(trial: Trial, q: int, ell: float) -> Checks:
    """Bags of independent rows give the spectral method no signal: ρ is 2 along r* too."""
    g = iid_bags(_line(ell), trial.size(80_000 / (q - 1)), q, trial.rng).rows[..., 0]
    yield equal("ρ(r*)", _sampled_rho(g), 2)
    yield equal("mean of a row", mean_of(g.mean(axis=1)), 0, scale=1)


def _weights(q: int, sums: list[int]) -> list[float]:
    return [sums.count(k) / len(sums) for k in range(q + 1)]


def _overdispersion(weights: list[float]) -> float:
    """Var K less the variance q p̄ (1 - p̄) of a binomial with the same mean."""
    sums = np.arange(len(weights))
    mean, q = sums @ weights, sums[-1]
    return float((sums - mean) ** 2 @ weights - mean * (1 - mean / q))


def _limit_of_step_3(weights: list[float]) -> tuple[Floats, float]:
    """With infinitely many bags: how far the two directions of ρ are from ±r*, and their gap."""
    problem = Problem([0, 0], [[2.0, 0.6], [0.6, 1.0]], [0.6, -0.8])
    _, Sigma_B, Sigma_D = mixture_law(weights).moments(problem)
    ratios, directions = ratio_directions(Sigma_D, Sigma_B)
    distances = [np.linalg.norm(directions.T - sign * problem.normal, axis=1) for sign in (1, -1)]
    return np.min(distances, axis=0), float(np.ptp(ratios))


def _line(ell: float) -> Problem:
    """N(0, 1) with the label 1 above ℓ: the only coordinate that the labels touch."""
    return Problem([0.0], [[1.0]], [1.0], -ell)


def _along_the_normal(trial: Trial, m: float, weights: list[float], ell: float = 0.0) -> Floats:
    q = len(weights) - 1
    return mixed_count_bags(_line(ell), trial.size(m), q, weights, trial.rng).rows[..., 0]


def _sampled_rho(g: Floats) -> Estimate:
    """Var g_D/Var g_B from the values ``g`` of shape (m, q)."""
    samples = (g.mean(axis=1), (g * g).mean(axis=1), pair_products(g, g))
    return function_of_means(lambda m, s, cross: 2 * (s - cross) / (s - m * m), *samples)
