"""The paper's eleven functions, and what each must return."""

from numbers import Real
from typing import Any

import numpy as np

from llpverify.arrays import Floats
from llpverify.engine.declaration import Function, Tried
from llpverify.engine.implementation import Fault

type Shape = tuple[int, ...]

ALGORITHMS = ("sample_bags", "estimate_moments", "learn_centered", "learn_mean", "learn_general")
FORMULAS = ("eta", "kappa1", "kappa2", "kappa3", "theta", "rho")

BAGS_PER_CALL = 20_000
"""The most that a sampler is asked for at once, so that a slow one returns in time."""

UNIT_LENGTH = 1e-6
"""How far a unit normal may be from length 1: eight roundings in single precision."""


def guard(name: str, function: Function, tried: Tried) -> Function:
    """The function, with its sizes noted and its result checked."""

    def call(*arguments: Any) -> Any:
        tried.add(_sizes(name, arguments))
        return _checked(name, function(*arguments), _promised(name, arguments))

    def in_batches(*arguments: Any) -> Floats:
        *gaussian, m, q, k, rng = arguments
        sizes = [min(BAGS_PER_CALL, m - start) for start in range(0, m, BAGS_PER_CALL)]
        parts = [call(*gaussian, n, q, k, rng) for n in sizes]
        return np.concatenate(parts) if len(parts) > 1 else np.asarray(parts[0])

    return in_batches if name == "sample_bags" else call


def _sizes(name: str, arguments: tuple[Any, ...]) -> dict[str, int]:
    """The number of bags, their size and the dimension that a call meets."""
    if name in FORMULAS:
        return {}
    shape = (*arguments[4:6], len(arguments[0])) if name == "sample_bags" else arguments[0].shape
    return dict(zip("mqd", shape, strict=True))


def _promised(name: str, arguments: tuple[Any, ...]) -> dict[str, Shape]:
    """The name and the shape of each value that the function returns."""
    if name in FORMULAS:
        return {"a value": np.broadcast(*arguments).shape}
    d = arguments[0].shape[-1]
    if name == "sample_bags":
        return {"bags": (*arguments[4:6], d)}
    if name == "estimate_moments":
        return {"mu_B": (d,), "Sigma_B": (d, d), "Sigma_D": (d, d)}
    return {"a normal": (d,)} | ({"an offset": ()} if name == "learn_general" else {})


def _checked(name: str, returned: Any, promised: dict[str, Shape]) -> Any:
    if len(promised) == 1:
        return _numbers(name, returned, *promised.popitem())
    if not isinstance(returned, tuple | list) or len(returned) != len(promised):
        got = f"{len(returned)} values" if isinstance(returned, tuple) else type(returned).__name__
        raise Fault(name, f"returned the wrong shape: {got} in place of ({', '.join(promised)})")
    return tuple(_numbers(name, v, *it) for v, it in zip(returned, promised.items(), strict=True))


def _numbers(name: str, returned: Any, what: str, shape: Shape) -> Floats:
    try:
        values = np.asarray(float(returned) if isinstance(returned, Real) else returned)
        values = values.astype(np.float64, order="C", casting="same_kind")
    except TypeError, ValueError:
        got = getattr(returned, "dtype", type(returned).__name__)
        raise Fault(name, f"returned {what} of type {got}, not real numbers") from None
    if values.shape != shape:
        raise Fault(name, f"returned {what} of the wrong shape: {values.shape}, not {shape}")
    if not np.isfinite(values).all():
        raise Fault(name, f"returned {what} with {'NaN' if np.isnan(values).any() else 'infinity'}")
    if what == "a normal" and abs((length := np.hypot.reduce(values)) - 1) > UNIT_LENGTH:
        raise Fault(name, f"returned a normal of length {length:.7g}, not a unit normal")
    return values[()]
