"""Bags with a random label sum (Appendix H)."""

import numpy as np
from hypothesis import strategies as st

import theory
from llpverify.algorithms.paper.spectral import ratio_directions
from llpverify.problems import Problem, flipped_bags, iid_bags, mixed_count_bags
from llpverify.problems.arrays import Floats
from llpverify.verification import (
    Checks,
    Estimate,
    Trial,
    at_least,
    claim,
    equal,
    function_of_means,
    mean_of,
)
from llpverify.verification.sampling import draw_problem, pair_products
from llpverify.verification.strategies import (
    bag_types,
    ells,
    gaussians,
    grid,
    label_sum_weights,
    parameters,
)

OVERDISPERSED = [0, 0.5, 0, 0, 0, 0, 0, 0, 0, 0.5, 0]


@claim(
    "lemma-H.4-printed",
    "Lemma H.4",
    formula=r"\rho(r^*) = \max_r \rho(r)",
    form="printed",
    erratum="F1",
    over=parameters(weights=label_sum_weights(6)),
    examples=100,
    expected="refuted",
)
def normal_maximises(trial: Trial, weights: list[float]) -> Checks:
    """For any mixture of label sums, the ratio ρ is largest at r*.

    Across r* it is exactly 2. Where the label sum varies more than a binomial, r* gives less.
    """
    g = _along_the_normal(trial, 4000, weights)
    yield at_least("ρ(r*) against ρ across r*", _sampled_rho(g), 2, resolution=0.3)


@claim(
    "lemma-H.4-formula-printed",
    "Lemma H.4, Definition H.3",
    formula=r"\rho(r^*) = 2 + \frac{\sum_k p_k^2\,\kappa_2(k)}{\sum_k p_k^2\,(1 - \kappa_1(k))}",
    form="reconstructed",
    erratum="F1",
    over=parameters(weights=label_sum_weights(6)),
    examples=100,
    expected="refuted",
)
def squared_weights(trial: Trial, weights: list[float]) -> Checks:
    """The ratio of a mixture has the squared weights p_k².

    They belong to a weighted sum of independent variables, which a mixture is not.
    """
    g = _along_the_normal(trial, 4000, weights)
    predicted = theory.as_printed.mixture_rho(1, weights)
    yield equal("ρ(r*)", _sampled_rho(g), predicted, resolution=0.3)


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
def corrected(trial: Trial, weights: list[float], ell: float) -> Checks:
    """The ratio of a mixture depends on the mean and the variance of its label sum K.

    Here p̄ = E K/q, and Δ is the distance between the class means. Discrepancies are relative to
    2, the ratio across r*.
    """
    g = _along_the_normal(trial, 80_000 / (len(weights) - 2), weights, ell)
    yield equal("ρ(r*)", _sampled_rho(g), theory.mixture_rho(1, weights, ell), scale=2)


@claim(
    "equation-54-printed",
    "Appendix H",
    formula=r"\Sigma_B = \sum_k p_k^2\,\Sigma_{Bk}",
    form="reconstructed",
    erratum="F1",
    over=parameters(weights=label_sum_weights(6)),
    examples=100,
    expected="refuted",
)
def variance_across(trial: Trial, weights: list[float]) -> Checks:
    """Equation (54): across r*, where each oracle has variance 1, their mixture has Σ p_k²."""
    problem = Problem([0, 0], np.eye(2), [1, 0])
    rows = mixed_count_bags(problem, trial.size(4000), len(weights) - 1, weights, trial.rng).rows
    predicted = np.square(weights).sum()
    yield equal("variance across r*", mean_of(rows[:, 0, 1] ** 2), predicted, resolution=1)


@claim(
    "equation-54-corrected",
    "Appendix H",
    formula=r"\Sigma_B = \sum_k p_k \Sigma_{Bk} + \mathrm{Cov}_k(\mu_{Bk}),\quad "
    r"\Sigma_D = \sum_k p_k \Sigma_{Dk}",
    form="corrected",
    erratum="F1",
    over=parameters(gaussians(), weights=label_sum_weights()),
    examples=20,
)
def total_covariance(trial: Trial, weights: list[float], **shape: float) -> Checks:
    """The moments of a mixture follow by total covariance, and r* is an extreme of their ratio.

    It is the maximum if Var K < q p̄ (1 - p̄), and the minimum if Var K is larger.
    """
    problem, q = draw_problem(trial, shape), len(weights) - 1
    gaussian, sums = (problem.mean, problem.cov, *problem.target), np.arange(q + 1)
    shifts = theory.constants.row_mean(sums / q, problem.ell)
    excess = 2 * sums * (q - sums) / (q * q * (q - 1)) * theory.mean_gap(problem.ell) ** 2
    each = theory.moments.moments_from_constants(
        *gaussian[:3], shifts, shifts * (shifts - problem.ell), excess
    )
    _, Sigma_B, Sigma_D = theory.mixture_moments(*gaussian, weights)
    between, scale = np.cov(each.mu_B.T, aweights=weights, bias=True), abs(Sigma_B).max()
    yield equal("Σ_B", np.tensordot(weights, each.Sigma_B, 1) + between, Sigma_B, scale=scale)
    yield equal("Σ_D", np.tensordot(weights, each.Sigma_D, 1), Sigma_D, scale=scale)
    share = weights @ sums / q
    is_tight = weights @ (sums - q * share) ** 2 < q * share * (1 - share)
    extreme = ratio_directions(Sigma_D, Sigma_B)[0][-1 if is_tight else 0]
    # An eigenvalue of the ratio carries eps times the condition, which is at most 1e5.
    predicted = theory.mixture_rho(1, weights, problem.ell)
    yield equal("that extreme of ρ", extreme, predicted, scale=2, rtol=1e-9)


@claim(
    "label-flips",
    "Appendix F",
    formula=r"\kappa_2(\text{flip rate } n) = (1 - 2n)^2\,\kappa_2",
    over=parameters(bag_types(5), ell=ells(2), flip=grid(0, 0.5, 20)),
    corners=[{"q": 3, "k": 1, "ell": 0, "flip": 0.2}],
    examples=4,
)
def flips(trial: Trial, q: int, k: int, ell: float, flip: float) -> Checks:
    """Flipping each label before its row is drawn multiplies the signal κ2 by (1 - 2n)².

    Discrepancies are relative to Var g_D.
    """
    g = flipped_bags(_line(ell), trial.size(120_000 / (q - 1)), q, k, flip, trial.rng).rows[..., 0]
    share = k / q + flip * (1 - 2 * k / q)
    g -= theory.constants.row_mean(share, ell)
    predicted = theory.flipped_kappa2(q, k, flip, ell)
    scale = 2 * theory.constants.row_variance(share, ell) + predicted
    yield equal("κ2", mean_of(-2 * pair_products(g, g)), predicted, scale=scale)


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
