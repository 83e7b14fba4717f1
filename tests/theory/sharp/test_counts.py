import mpmath
import numpy as np
import pytest
from scipy.stats import binom

from theory.sharp import counts


@pytest.mark.parametrize(
    ("angle", "ell", "tau"), [(0.1, 0, 0.05), (1.5, 1, -0.5), (0.05, 30, 29.9), (0.3, 8, 6)]
)
def test_misses_agree_with_quadrature(angle, ell, tau):
    def below(g):
        return mpmath.ncdf((tau - g * mpmath.cos(angle)) / mpmath.sin(angle))

    steps = np.concatenate([[0], np.geomspace(0.01, 12, 12)])
    with mpmath.workdps(20):
        weight = mpmath.npdf(ell)
        lost = mpmath.quad(lambda g: mpmath.npdf(g) / weight * below(g), ell + steps)
        gained = mpmath.quad(lambda g: mpmath.npdf(g) / weight * (1 - below(g)), ell - steps[::-1])
        expected = [float(mpmath.log(mass * weight)) for mass in (lost, gained)]
    found = counts.misses(np.array(angle), ell, np.array(tau))
    np.testing.assert_allclose(found, expected, atol=1e-3)  # 20 nodes; the law promises 10%.


@pytest.mark.parametrize(
    ("q", "k", "count"),
    [(5, 2, 3), (300, 100, 100), (2000, 900, 1100), (900, 50, 50), (120, 40, 80)],
)
@pytest.mark.parametrize(("lost", "gained"), [(1e-3, 1e-4), (0.05, 0.02), (0.2, 0.35), (0.5, 0.4)])
def test_a_few_terms_give_the_chance_of_a_count(q, k, count, lost, gained):
    above = np.arange(k + 1)
    terms = binom.logpmf(above, k, 1 - lost) + binom.logpmf(count - above, q - k, gained)
    chances = counts.Sides(*np.log([[lost], [1 - lost], [1 - gained], [gained]]))
    found = counts.log_count(chances, q, k, count)
    np.testing.assert_allclose(found, np.logaddexp.reduce(terms), atol=1e-5)
