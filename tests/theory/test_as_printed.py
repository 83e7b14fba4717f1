"""``theory.as_printed`` against literal sums and integrals."""

import numpy as np
import pytest
from theory_cases import ELLS, MIXTURES, TYPES, close

import theory


@pytest.mark.parametrize(("q", "k"), TYPES[:6])
def test_printed_kappa3_gives_the_ratio_that_appendix_c1_states(literal, q, k):
    for ell in ELLS:
        stated = theory.as_printed.kappa3(q, k, ell) * (1 - max(0, theory.kappa1(q, k, ell)))
        close(stated, literal.rho(1, q, {k: 1}, ell) - 2)


@pytest.mark.parametrize("weights", MIXTURES)
def test_printed_mixture_squares_the_weights(literal, weights):
    q = len(weights) - 1
    parts = [[w**2 * v for v in literal.bag(q, {k: 1}, 0)] for k, w in enumerate(weights)]
    _, of_row, of_difference = np.sum(parts, axis=0)
    close(theory.as_printed.mixture_rho(1, weights), of_difference / of_row)
