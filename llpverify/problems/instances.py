"""Random problems for experiments and checks."""

from typing import Literal, get_args

import numpy as np
from numpy.random import Generator

from llpverify.arrays import Floats, generator, whole
from llpverify.errors import InputError
from llpverify.problems.problem import Problem

type Family = Literal["standard", "centred", "general"]


def random_problem(family: Family, d: int, rng: Generator, *, offset: bool = False) -> Problem:
    """Draw a problem like those of the paper's experiments (Section 6).

    The ``family`` is N(0, I), N(0, Σ) or N(μ, Σ), and the normal is a uniform unit vector.
    The paper's way of drawing μ and Σ is not in our copy. Here Σ has a uniform rotation and
    eigenvalues uniform on [1, 10], while μ and the offset are standard normal.
    """
    if family not in get_args(Family.__value__):
        raise InputError(f"family must be one of {get_args(Family.__value__)}, got {family!r}")
    normal = unit_vector(d, rng)
    cov = np.eye(d) if family == "standard" else covariance(rng.uniform(1, 10, d), rng)
    mean = rng.standard_normal(d) if family == "general" else np.zeros(d)
    return Problem(mean, cov, normal, rng.standard_normal() if offset else 0.0)


def shaped_problem(
    d: int,
    rng: Generator,
    *,
    ell: float = 0.0,
    condition: float = 1.0,
    shift: float = 0.0,
    smallest: float = 1.0,
) -> Problem:
    """Draw a problem with this ℓ, condition λmax/λmin, length of the mean, and λmin.

    Its normal is uniform after whitening, so that directions of small variance matter too.
    """
    if not condition >= 1:
        raise InputError(f"condition must be at least 1, got {condition!r}")
    normal, mean = unit_vector(d, rng), shift * unit_vector(d, rng)
    cov = np.eye(d) if condition == 1 else covariance(np.geomspace(1, condition, d), rng)
    cov *= smallest
    normal = np.linalg.solve(np.linalg.cholesky(cov).T, normal)
    normal /= np.linalg.norm(normal)
    offset = -ell * np.sqrt(normal @ cov @ normal) - normal @ mean
    return Problem(mean, cov, normal, float(offset))


def unit_vector(d: int, rng: Generator) -> Floats:
    """A uniform direction."""
    vector = generator(rng).standard_normal(whole("d (the dimension)", d, 1))
    return vector / float(np.linalg.norm(vector))


def covariance(eigenvalues: Floats, rng: Generator) -> Floats:
    """A symmetric matrix with these eigenvalues and uniformly rotated eigenvectors."""
    rotation = np.linalg.qr(rng.standard_normal((eigenvalues.size, eigenvalues.size))).Q
    matrix = (rotation * eigenvalues) @ rotation.T
    return np.asarray((matrix + matrix.T) / 2, dtype=np.float64)
