"""Bags with a random label sum (Appendix H)."""

import numpy as np

import theory
from llpverify.problems import Problem, flipped_bags, mixed_count_bags
from llpverify.problems.arrays import Floats
from llpverify.verification import Checks, Estimate, Trial, claim, equal, function_of_means
from llpverify.verification.strategies import bag_types, ells, grid, label_sum_weights, parameters


def _line(ell: float) -> Problem:
    """N(0, 1) with the label 1 above ℓ: the only coordinate that the labels touch."""
    return Problem([0.0], [[1.0]], [1.0], -ell)


def _sampled_rho(g: Floats) -> Estimate:
    """Var g_D/Var g_B from the values ``g`` of shape (m, q)."""
    means, squares = g.mean(axis=1), (g * g).mean(axis=1)
    differences = 2 * g.shape[1] / (g.shape[1] - 1) * (squares - means**2)
    return function_of_means(lambda d, s, m: d / (s - m * m), differences, squares, means)


@claim(
    "lemma-H.4-printed",
    "Lemma H.4",
    formula=r"\rho(r^*) = 2 + \frac{\sum_k p_k^2\,\kappa_2(k)}{\sum_k p_k^2\,(1 - \kappa_1(k))}",
    form="reconstructed",
    erratum="F1",
    over=parameters(weights=label_sum_weights(6)),
    examples=40,
    expected="refuted",
)
def mixture_ratio_as_printed(trial: Trial, weights: list[float]) -> Checks:
    """The ratio of a mixture of label sums has the squared weights p_k².

    A mixture is not a weighted sum of independent variables, so it does not.
    """
    g = mixed_count_bags(_line(0), trial.size(20_000), len(weights) - 1, weights, trial.rng).rows
    predicted = theory.as_printed.mixture_rho(1, weights)
    yield equal("ρ(r*)", _sampled_rho(g[..., 0]), predicted)
