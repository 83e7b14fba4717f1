"""``theory.tails`` against literal sums and integrals."""

import math

import numpy as np
import pytest

from theory import as_printed, tails


@pytest.mark.parametrize("ell", [-30, -3, 0, 1, 30])
@pytest.mark.parametrize("share", [0, 0.25, 1])
def test_tail_and_mass(literal, share, ell):
    for t, centre in [(0, 0), (3, 0), (12, 0), (31, 0), (2, 1)]:
        ends = [(-60, centre - t), (centre + t, 60)]
        exact = sum(literal.mass(lower, upper, share, ell) for lower, upper in ends)
        assert tails.tail(t, share, ell, centre) == pytest.approx(float(exact), rel=1e-9, abs=0)
    for lower, upper in [(-31, -30), (-12, -3), (-1, 3), (30, 31)]:
        exact = float(literal.mass(lower, upper, share, ell))
        assert tails.mass(lower, upper, share, ell) == pytest.approx(exact, rel=1e-9, abs=0)


def test_gamma0_is_the_least_constant_rounded_up(literal):
    crossing = literal.mp.findroot(lambda ell: literal.moment(1, ell, 1) - 2 * ell, 0.6, tol=1e-20)
    assert 0 <= tails.GAMMA0 - 2 * crossing < 1e-5


def test_scales_are_those_of_the_text():
    ells = np.array([-3, 0, 1, 2, 3])
    assert tails.one_sided_scale(ells) ** 2 == pytest.approx([2, 2, 20, 20, 90])
    assert tails.row_scale(ells) ** 2 == pytest.approx([90, 20, 20, 40, 90])
    assert tails.centred_scale(ells) == pytest.approx(2 * tails.row_scale(ells))
    assert tails.centred_scale(0, gamma0=100) == pytest.approx(100 * math.sqrt(2))
    assert tails.difference_scale(ells) == pytest.approx(4 * tails.row_scale(ells))
    assert tails.mean_bound([-3, 0, 3], 2).tolist() == [6, 2, 6]
    assert as_printed.mean_bound([-3, 0, 3], 2).tolist() == [2, 2, 6]
