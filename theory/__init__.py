"""Closed forms for *PAC Learning Linear Thresholds from Label Proportions*.

Functions broadcast over arrays. ℓ is as in Theorem 1.5, so Pr[f = 1] = 1 - Φ(ℓ). This package
imports only NumPy and SciPy, so it is independent of the code that it is checked against.
Where an erratum corrects a form, the paper's own is in ``theory.as_printed``.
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
