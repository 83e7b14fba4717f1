"""``theory.truncated`` against literal sums and integrals."""

import pytest
from theory_cases import ELLS, close

import theory


@pytest.mark.parametrize("ell", ELLS)
def test_truncated_moments(literal, ell):
    for label in (0, 1):
        first, second = literal.moment(1, ell, label), literal.moment(2, ell, label)
        close(theory.truncated_mean(ell, label), first)
        close(theory.truncated_second_moment(ell, label), second)
        close(theory.truncated_variance(ell, label), second - first**2)
    close(theory.mean_gap(ell), literal.moment(1, ell, 1) - literal.moment(1, ell, 0))
