"""Rows and bags along the normal by numerical integration, with no closed form in them.

They judge the closed forms, ours or a user's, to about 1e-13. Throughout, g is N(0, 1), and its
label is 1 above ℓ.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from llpverify.arrays import Floats
from llpverify.problems import Problem

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(96)

RTOL = 1e-9
"""For a closed form against these integrals. At |ℓ| = 30 a sound one rounds exponents of 450, for
1e-13, and then loses up to three more digits where terms of size ℓ² cancel."""


class ClassLaw(NamedTuple):
    """The mean and the variance of g given its label."""

    mean: float
    variance: float


class BagLaw(NamedTuple):
    """E g_B, Var g_B and Var g_D."""

    mean: float
    of_row: float
    of_difference: float

    def rho(self, gamma: Floats | float = 1.0) -> Floats:
        """The ratio of the two variances at the cosine γ to the normal. Across it they are 2, 1."""
        along, across = np.square(gamma), 1 - np.square(gamma)
        return np.asarray(
            (along * self.of_difference + 2 * across) / (along * self.of_row + across)
        )

    def moments(self, problem: Problem) -> tuple[Floats, Floats, Floats]:
        """μ_B, Σ_B and Σ_D in the coordinates of a problem with this ℓ."""
        factor, across = problem.factor, np.ones(problem.dim - 1)
        rows, differences = np.r_[self.of_row, across], np.r_[self.of_difference, 2 * across]
        mu_B = problem.mean + self.mean * factor[:, 0]
        return mu_B, factor * rows @ factor.T, factor * differences @ factor.T


def gauss_legendre(points: Sequence[float]) -> tuple[Floats, Floats]:
    """Nodes and weights for a function that is smooth between each two of these points."""
    ends = np.array(sorted(set(points)), dtype=np.float64)[:, None]
    halves = (ends[1:] - ends[:-1]) / 2
    return (ends[:-1] + halves * (_NODES + 1)).ravel(), (halves * _WEIGHTS).ravel()


def class_nodes(ell: float, label: int, kinks: Sequence[float] = ()) -> tuple[Floats, Floats]:
    """Values of g given its label, and their chances, for a function with only these kinks."""
    sign = 2 * label - 1
    peak = max(sign * ell, 0)
    # Outside these ends the density is below e^-50 of its peak.
    low, high = max(sign * ell, -10), np.hypot(peak, 10)
    g, weights = gauss_legendre([low, high, *(sign * x for x in kinks if low < sign * x < high)])
    mass = weights * np.exp((peak - g) * (peak + g) / 2)
    return sign * g, mass / mass.sum()


def class_law(ell: float, label: int) -> ClassLaw:
    """Of the rows with one label."""
    g, chances = class_nodes(ell, label)
    mean = float(chances @ g)
    return ClassLaw(mean, float(chances @ (g - mean) ** 2))


def class_error(angle: float, ell: float, other_ell: float, label: int) -> float:
    """The share of a class that gets the other label from a plane at this angle and distance."""
    crossing, width = other_ell / np.cos(angle), 10 * np.tan(angle)
    g, chances = class_nodes(ell, label, [crossing - width, crossing, crossing + width])
    return float(chances @ ndtr((2 * label - 1) * (other_ell - g * np.cos(angle)) / np.sin(angle)))


def bag_law(q: int, k: int, ell: float = 0.0) -> BagLaw:
    """By the labels of a uniform row, and of a pair drawn without replacement."""
    means, variances = np.transpose([class_law(ell, 0), class_law(ell, 1)])
    counts = np.array([q - k, k], dtype=np.float64)
    pairs = (np.outer(counts, counts) - np.diag(counts)) / (q * (q - 1))
    mean = counts @ means / q
    squares = np.add.outer(variances, variances) + np.subtract.outer(means, means) ** 2
    return BagLaw(mean, counts @ (variances + (means - mean) ** 2) / q, (pairs * squares).sum())


def mixture_law(weights: Sequence[float] | Floats, ell: float = 0.0) -> BagLaw:
    """By the law of total variance, where a bag has the label sum k with chance ``weights[k]``."""
    chances, q = np.asarray(weights), len(weights) - 1
    means, of_row, of_difference = np.transpose([bag_law(q, k, ell) for k in range(q + 1)])
    mean = chances @ means
    return BagLaw(mean, chances @ (of_row + (means - mean) ** 2), chances @ of_difference)


def covariances(problem: Problem, q: int, k: int) -> tuple[Floats, Floats]:
    """Σ_B and Σ_D."""
    return bag_law(q, k, problem.ell).moments(problem)[1:]


def ratio(A: Floats, B: Floats, r: Floats) -> Floats:
    """rᵀAr/rᵀBr for each direction r."""
    return np.asarray(np.vecdot(r @ A, r) / np.vecdot(r @ B, r))
