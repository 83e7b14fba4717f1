"""``theory.constants`` against literal sums and integrals."""

import pytest
from theory_cases import ELLS, TYPES, close

import theory


@pytest.mark.parametrize(("q", "k"), TYPES)
def test_constants(literal, q, k):
    for ell in ELLS:
        mean, of_row, of_difference = literal.bag(q, {k: 1}, ell)
        kappa1, kappa2 = 1 - of_row, of_difference - 2 * of_row
        close(theory.eta(q, k, ell), mean, floor=1e-28)
        close(theory.kappa1(q, k, ell), kappa1, floor=1e-28)
        close(theory.kappa2(q, k, ell), kappa2)
        close(theory.kappa3(q, k, ell), kappa2 / ((1 - kappa1) * (1 - min(0, kappa1))))
        reciprocals = 1 / (2 - max(0, 2 * kappa1 - kappa2)) + 1 / (1 - max(0, kappa1))
        close(theory.theta(q, k, 7.0, ell), 2 * 7 * reciprocals)
        for gamma in (-1, -0.3, 0, 0.9, 1 - 1e-9, 1):
            close(theory.rho(gamma, q, k, ell), literal.rho(gamma, q, {k: 1}, ell))


@pytest.mark.parametrize(
    ("q", "k", "ell", "kappa1", "kappa2", "best"),
    [
        (2, 1, 0, 0, 1.27324, 3.27324),
        (3, 1, 0, 0.07074, 0.56588, 2.60896),
        (10, 8, 0, 0.22918, 0.09054, 2.11746),
        (4, 2, 1.5, -0.54002, 0.71931, 2.46708),
        (5, 1, -1, 0.18902, 0.26288, 2.32415),
    ],
)
def test_reference_values(q, k, ell, kappa1, kappa2, best):
    values = theory.kappa1(q, k, ell), theory.kappa2(q, k, ell), theory.rho(1, q, k, ell)
    assert values == pytest.approx((kappa1, kappa2, best), abs=5e-6)
