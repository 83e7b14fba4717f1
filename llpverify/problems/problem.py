"""A Gaussian N(μ, Σ) together with the halfspace f that labels it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from llpverify.arrays import Bools, Floats, finite
from llpverify.errors import InputError


class Halfspace(NamedTuple):
    """A linear classifier, which gives the label 1 where ``normal @ x + offset > 0``."""

    normal: Floats
    offset: float = 0.0

    def labels(self, rows: Floats) -> Bools:
        """The label of each row; the features are on the last axis."""
        return rows @ self.normal + self.offset > 0

    def complement(self) -> Halfspace:
        """The halfspace that gives the other label, except on the plane itself."""
        return Halfspace(-self.normal, -self.offset)


class Problem:
    """Rows from N(mean, cov), labelled 1 where ``normal @ x + offset > 0``.

    ``ell`` is the ℓ of Theorem 1.5: how many standard deviations the plane lies above the mean. As
    in Lemma E.13, x = mean + factor @ z for a standard normal z, and the label is 1 where z[0] > ℓ.

    >>> Problem(mean=[1, 0], cov=[[4, 0], [0, 1]], normal=[1, 0], offset=-5).ell
    2.0
    """

    def __init__(
        self, mean: ArrayLike, cov: ArrayLike, normal: ArrayLike, offset: float = 0.0
    ) -> None:
        self.mean = finite("mean", mean)
        self.cov = finite("cov", cov)
        self.normal = finite("normal", normal)
        self.offset = float(finite("offset", offset))
        self.dim = d = self.mean.size
        if (self.mean.shape, self.cov.shape, self.normal.shape) != ((d,), (d, d), (d,)):
            raise InputError(
                "mean, cov and normal must have shapes (d,), (d, d) and (d,), got "
                f"{self.mean.shape}, {self.cov.shape} and {self.normal.shape}"
            )
        if not self.normal.any():
            raise InputError("normal must not be the zero vector")
        root = _cholesky(self.cov)
        whitened_normal = root.T @ self.normal
        spread = np.hypot.reduce(whitened_normal, initial=0.0)
        self.ell = float(-(self.offset + self.normal @ self.mean) / spread)
        self.factor: Floats = root @ _rotation_from_first_axis(whitened_normal / spread)

    @property
    def target(self) -> Halfspace:
        return Halfspace(self.normal, self.offset)

    def whiten(self, rows: Floats) -> Floats:
        """The z of each row x; the features are on the last axis."""
        centred = (rows - self.mean).reshape(-1, self.dim)
        return np.asarray(centred @ np.linalg.inv(self.factor).T).reshape(rows.shape)


def _cholesky(cov: Floats) -> Floats:
    scale = np.sqrt(np.abs(np.diag(cov)))
    if (np.abs(cov - cov.T) > 1e-8 * np.outer(scale, scale)).any():
        raise InputError("cov must be symmetric")
    try:
        return np.asarray(np.linalg.cholesky(cov), dtype=np.float64)
    except np.linalg.LinAlgError:
        raise InputError("cov must be positive definite, but is singular or indefinite") from None


def _rotation_from_first_axis(unit: Floats) -> Floats:
    """An orthogonal matrix whose first column is ``unit``: a signed Householder reflection."""
    sign = np.copysign(1.0, unit[0])
    axis = unit.copy()
    axis[0] += sign
    rotation: Floats = sign * (np.outer(axis, axis) / (1 + abs(unit[0])) - np.eye(unit.size))
    return rotation
