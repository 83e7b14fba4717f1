"""The cases on which the closed forms meet the integrals of ``conftest.py``."""

import numpy as np

ELLS = [-30, -12.5, -8, -3, -0.4, 0, 1e-6, 1, 5.5, 7.99, 8.01, 20, 30]
TYPES = [(2, 1), (3, 1), (4, 2), (10, 8), (50, 35), (1000, 999), (10**8, 1), (10**8, 10**8 - 1)]
MIXTURES = [
    [0, 0.5, 0, 0, 0, 0, 0, 0, 0, 0.5, 0],
    [0, 0, 0, 0, 0.25, 0.5, 0.25, 0, 0, 0, 0],
    [0.125, 0.25, 0.625],
    [0.5, 0, 0, 0.5],
]
MEAN = [0.3, -2.0, 40.0]
COV = [[2.0, 0.6, -0.03], [0.6, 1.0, 0.01], [-0.03, 0.01, 0.004]]
NORMAL = [0.5, -1.0, 3.0]


def close(value, exact, floor=0.0):
    """``floor`` is for an exact zero, which the oracle's 30 digits leave as about 1e-30."""
    np.testing.assert_allclose(value, np.array(exact, dtype=float), rtol=1e-9, atol=floor)


def offset_for(ell):
    return float(-ell * np.sqrt(np.dot(NORMAL, np.dot(COV, NORMAL))) - np.dot(NORMAL, MEAN))
