"""Closed forms for *PAC Learning Linear Thresholds from Label Proportions*.

This package imports only NumPy and SciPy, so it is independent of the code that it is checked
against. Where an erratum corrects a form, the paper's own is in ``theory.as_printed``.
"Reconstructed" marks a form whose display is missing from our copy of the paper.

Functions broadcast over arrays, with vectors on the last axis and matrices on the last two. A value
outside its range raises a ``ValueError`` that names it. An argument means the same everywhere:

q, k
    The size of a bag, at least 2, and its number of positive rows, from 1 to q - 1.
share
    p, the chance that a row is positive: k/q for one type of bag.
weights
    The chances of the label sums 0, ..., q, where the sum is random.
ell
    ℓ of Theorem 1.5: the signed distance from the mean to the plane in standard deviations, so
    that Pr[f = 1] = 1 - Φ(ℓ).
mean, cov, condition
    μ and Σ of the Gaussian, and λmax/λmin of Σ.
normal, offset
    r, of any positive length, and c of the halfspace pos(rᵀx + c). ``other`` is a second one.
gamma, angle
    γ, the cosine of the angle between two normals after whitening, and that angle, from 0 to π.
epsilon, delta, m, d
    The accuracy ε, the chance δ of failure, the number of bags and the number of features.
"""

from theory import as_printed, generalisation, sample_sizes, sharp, tails
from theory.constants import eta, kappa1, kappa2, kappa3, rho, theta
from theory.geometry import disagreement, ell, gamma, whitened_angle, whitened_disagreement
from theory.mixtures import flipped_kappa2, mixture_kappa2, mixture_moments, mixture_rho
from theory.moments import bag_moments, moments_from_classes
from theory.truncated import mean_gap, truncated_mean, truncated_second_moment, truncated_variance

__all__ = [
    "as_printed",
    "bag_moments",
    "disagreement",
    "ell",
    "eta",
    "flipped_kappa2",
    "gamma",
    "generalisation",
    "kappa1",
    "kappa2",
    "kappa3",
    "mean_gap",
    "mixture_kappa2",
    "mixture_moments",
    "mixture_rho",
    "moments_from_classes",
    "rho",
    "sample_sizes",
    "sharp",
    "tails",
    "theta",
    "truncated_mean",
    "truncated_second_moment",
    "truncated_variance",
    "whitened_angle",
    "whitened_disagreement",
]
