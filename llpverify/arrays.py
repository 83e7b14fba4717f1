"""Array types, and the argument checks that samplers and algorithms share."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from llpverify.errors import InputError

type Floats = NDArray[np.float64]
type Ints = NDArray[np.int64]
type Bools = NDArray[np.bool_]

CHUNK_VALUES = 2**15
"""How many floats to work on at a time, so that a chunk and its copy stay in the L2 cache."""


def whole(name: str, value: Any, least: int, most: int | None = None) -> int:
    """Return ``value`` as an int, or say which argument is out of range."""
    is_whole = type(value) is int or (isinstance(value, Real) and float(value).is_integer())
    if not is_whole or value < least or (most is not None and value > most):
        allowed = f"at least {least}" if most is None else f"in {least}..{most}"
        raise InputError(f"{name} must be a whole number {allowed}, got {value!r}")
    return int(value)


def positives(k: Any, q: int) -> int:
    """The label sum of Definition 1.2, which excludes one-label bags."""
    return whole(f"k (the positives in a bag of q = {q})", k, 1, q - 1)


def generator(rng: Any) -> np.random.Generator:
    if not isinstance(rng, np.random.Generator):
        raise TypeError(f"rng must be a numpy.random.Generator, got {type(rng).__name__}")
    return rng


def finite(name: str, values: ArrayLike) -> Floats:
    """Return ``values`` as floats, or say where the first NaN or infinity is."""
    array = np.asarray(values, dtype=np.float64)
    if not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0].tolist()
        raise InputError(f"{name} contains NaN or infinity, first at index {where}")
    return array


def bag_array(bags: ArrayLike) -> Floats:
    """Return equal-sized bags as floats of shape (m, q, d). The values are not inspected."""
    array = np.ascontiguousarray(bags, dtype=np.float64)
    if array.ndim != 3 or array.shape[2] == 0:
        raise InputError(f"bags must have shape (m, q, d) with d >= 1, got {array.shape}")
    if array.shape[0] == 0:
        raise InputError("too few bags: got none")
    whole("q (the bag size)", array.shape[1], 2)
    return array
