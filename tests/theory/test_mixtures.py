"""``theory.mixtures`` against literal sums and integrals."""

import math

import pytest
from theory_cases import ELLS, MIXTURES, close

import theory


@pytest.mark.parametrize("weights", MIXTURES)
def test_mixtures(literal, weights):
    q, law = len(weights) - 1, dict(enumerate(weights))
    for ell in ELLS:
        _, of_row, of_difference = literal.bag(q, law, ell)
        close(theory.mixture_kappa2(weights, ell), of_difference - 2 * of_row)
        for gamma in (0, 0.6, 1):
            close(theory.mixture_rho(gamma, weights, ell), literal.rho(gamma, q, law, ell))


@pytest.mark.parametrize("flip", [0, 0.1, 0.25, 0.49, 1])
def test_label_flips(literal, flip):
    q, k, flip = 10, 8, literal.mp.mpf(flip)
    law = dict.fromkeys(range(q + 1), 0)
    for lost in range(k + 1):
        for won in range(q - k + 1):
            chance = flip ** (lost + won) * (1 - flip) ** (q - lost - won)
            law[k - lost + won] += math.comb(k, lost) * math.comb(q - k, won) * chance
    for ell in (-30, 0, 1, 30):
        _, of_row, of_difference = literal.bag(q, law, ell)
        close(theory.flipped_kappa2(q, k, float(flip), ell), of_difference - 2 * of_row)
