"""``theory.geometry`` against literal sums and integrals."""

import numpy as np
import pytest
from theory_cases import COV, MEAN, NORMAL, close, offset_for

import theory


@pytest.mark.parametrize(
    ("angle", "ell", "other_ell"),
    [
        (0.3, 0, 0),
        (0.3, 0, -1),
        (1.0, 1.5, 0),
        (2.8, -1, 2),
        (1e-7, 0.7, 0.7),
        (1e-6, 1e-6, -1e-6),
        (1e-6, 2, 2 + 1e-6),
        (1e-4, 30, 30),
        (0.02, 30, 29.9),
        (1.2, -30, -30),
        (0.5, 8, 30),
        (3.0, 30, 30),
        (0.1, -30, 30),
    ],
)
def test_disagreement(literal, angle, ell, other_ell):
    exact = literal.disagreement(angle, ell, other_ell)
    close(theory.whitened_disagreement(angle, ell, other_ell), exact)
    close(theory.whitened_disagreement(angle, other_ell, ell), exact)


@pytest.mark.parametrize(("ell", "other_ell"), [(1e-9, -1e-9), (2, 2 + 1e-9), (30, 30 + 1e-9)])
def test_disagreement_of_nearly_equal_planes_is_off_by_rounding_only(literal, ell, other_ell):
    """Two terms as large as the tail mass cancel, and each has the condition number 1 + ℓ²."""
    rounding = 4 * np.finfo(float).eps * (1 + ell**2) * float(literal.mp.ncdf(-ell))
    exact = literal.disagreement(1e-9, ell, other_ell)
    close(theory.whitened_disagreement(1e-9, ell, other_ell), exact, floor=rounding)


@pytest.mark.parametrize(("ell", "other_ell"), [(0, 0), (0, 1), (-1, 0), (-2, 1), (29, 30)])
def test_disagreement_of_parallel_planes(literal, ell, other_ell):
    ncdf = literal.mp.ncdf
    close(theory.whitened_disagreement(0, ell, other_ell), ncdf(-ell) - ncdf(-other_ell))
    opposed = ncdf(-max(ell, -other_ell)) + ncdf(min(ell, -other_ell))
    close(theory.whitened_disagreement(np.pi, ell, other_ell), opposed)


def test_disagreement_in_the_original_coordinates(literal):
    mp, other, other_offset = literal.mp, [0.4, -1.1, 3.0], -122.0
    r, s, mean, cov = map(mp.matrix, (NORMAL, other, MEAN, COV))
    spread, other_spread = (mp.sqrt((v.T * cov * v)[0]) for v in (r, s))
    gamma = (r.T * cov * s)[0] / (spread * other_spread)
    other_ell = -(other_offset + (s.T * mean)[0]) / other_spread
    close(theory.gamma(COV, NORMAL, other), gamma)
    close(theory.ell(MEAN, COV, other, other_offset), other_ell)
    value = theory.disagreement(MEAN, COV, NORMAL, offset_for(0.5), other, other_offset)
    close(value, literal.disagreement(mp.acos(gamma), 0.5, other_ell))
