"""Argument checks. Each returns float arrays, or names the argument that is out of its domain."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Floats = NDArray[np.float64]


class DomainError(ValueError):
    """An argument lies outside the domain of a closed form."""


def floats(value: ArrayLike) -> Floats:
    """An array of floats, or a NumPy scalar if it has no axes."""
    return np.asarray(value, dtype=np.float64)[()]


def require(name: str, value: Floats, ok: ArrayLike, domain: str) -> None:
    if not np.all(ok):
        offender = np.broadcast_to(value, np.shape(ok))[~np.asarray(ok)].flat[0]
        raise DomainError(f"{name} must be {domain}, got {offender:g}")


def real(name: str, value: ArrayLike, least: float = -np.inf, most: float = np.inf) -> Floats:
    """Finite numbers in [least, most]."""
    try:
        if np.iscomplexobj(value):  # NumPy would drop the imaginary part.
            raise TypeError
        array = floats(value)
    except TypeError, ValueError:
        raise DomainError(f"{name} must be real numbers, got {value!r}") from None
    require(name, array, np.isfinite(array), "finite")
    domain = f"at least {least:g}" if most == np.inf else f"in [{least:g}, {most:g}]"
    require(name, array, (least <= array) & (array <= most), domain)
    return array


def probability(name: str, value: ArrayLike) -> Floats:
    return real(name, value, 0, 1)


def nonnegative(name: str, value: ArrayLike) -> Floats:
    return real(name, value, 0)


def positive(name: str, value: ArrayLike) -> Floats:
    array = real(name, value)
    require(name, array, array > 0, "positive")
    return array


def condition_number(value: ArrayLike) -> Floats:
    return real("condition", value, 1)


def whole(name: str, value: ArrayLike, least: int) -> Floats:
    array = real(name, value, least)
    require(name, array, array == np.floor(array), "a whole number")
    return array


def bag_size(q: ArrayLike) -> Floats:
    return whole("q", q, 2)


def bag_type(q: ArrayLike, k: ArrayLike) -> tuple[Floats, Floats]:
    """The (q, k) of Definition 1.2."""
    q, k = bag_size(q), whole("k", k, 1)
    require("k", k, k < q, "in 1..q-1")
    return q, k


def square(name: str, value: ArrayLike) -> Floats:
    array = real(name, value)
    if array.ndim < 2 or array.shape[-1] != array.shape[-2]:
        raise DomainError(f"{name} must be a square matrix, got shape {array.shape}")
    return array


def cholesky(cov: ArrayLike) -> Floats:
    """The lower triangular root of symmetric positive definite matrices."""
    cov = square("cov", cov)
    scale = np.sqrt(np.abs(np.diagonal(cov, axis1=-2, axis2=-1)))
    if (np.abs(cov - cov.mT) > 1e-8 * scale[..., None] * scale[..., None, :]).any():
        raise DomainError("cov must be symmetric")
    try:
        return floats(np.linalg.cholesky(cov))
    except np.linalg.LinAlgError:
        raise DomainError("cov must be positive definite") from None


def vector(name: str, value: ArrayLike, d: int) -> Floats:
    array = real(name, value)
    if array.shape[-1:] != (d,):
        raise DomainError(f"{name} must have {d} entries like cov, got shape {array.shape}")
    return array
