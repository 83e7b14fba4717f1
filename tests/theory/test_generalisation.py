"""``theory.generalisation`` against literal sums and integrals."""

import math
from fractions import Fraction
from itertools import product

import pytest

from theory import as_printed, generalisation


@pytest.mark.parametrize(("q", "k"), [(1, 0), (2, 1), (3, 3), (5, 2), (6, 3)])
@pytest.mark.parametrize(("missed", "added"), [(0, 0), (1, 1), (0, 1), (0.3, 0.1), (1e-14, 3e-15)])
def test_bag_error_against_every_pattern_of_mistakes(q, k, missed, added):
    chances = [Fraction(missed)] * k + [Fraction(added)] * (q - k)
    exact = sum(
        math.prod(c if wrong else 1 - c for c, wrong in zip(chances, pattern, strict=True))
        for pattern in product((0, 1), repeat=q)
        if sum(pattern[:k]) != sum(pattern[k:])
    )
    value = generalisation.bag_error(q, k, missed, added)
    assert value == pytest.approx(float(exact), rel=1e-12, abs=0)


def test_binomials_differ_in_large_bags():
    n = 2000
    exact = 1 - Fraction(math.comb(2 * n, n), 4**n)
    assert generalisation.binomials_differ(n, 0.5, n, 0.5) == pytest.approx(float(exact), rel=1e-9)


@pytest.mark.parametrize(("angle", "ell", "other_ell"), [(0.3, 0, -1), (2.5, 3, 1), (0.1, -5, -5)])
def test_class_errors(literal, angle, ell, other_ell):
    missed = literal.missed(angle, ell, other_ell) / literal.mp.ncdf(-ell)
    added = literal.missed(angle, -ell, -other_ell) / literal.mp.ncdf(ell)
    exact = (float(missed), float(added))
    assert generalisation.class_errors(angle, ell, other_ell) == pytest.approx(exact, abs=1e-9)


def test_bounds_are_those_of_the_text():
    assert generalisation.differ_bound(0.1, 0.64) == pytest.approx(1 - math.sqrt(0.64))
    assert generalisation.sharp_differ_bound(0.1, 0.64) == pytest.approx(1 - 0.64)
    assert generalisation.instance_error_bound([0.05, 0.09], 3, 1).tolist() == [0.2, 1]
    assert as_printed.instance_error_bound([0.05, 0.09], 3, 3).tolist() == [0.2, 1]
    assert generalisation.sharp_instance_error_bound([0.49, 0.5]).tolist() == [0.49, 1]
    m = 1000 * 4 * math.log(3 / 0.01) / 0.1**2
    assert generalisation.deviation_bound(round(m), 4, 3, 0.01) == pytest.approx(0.1)
    assert generalisation.chernoff_bound(6, 1) == pytest.approx(math.exp(-2))
    assert generalisation.common_type_share(4) == pytest.approx(1 / 6)
    assert as_printed.common_type_share(4) == pytest.approx(1 / 16)
