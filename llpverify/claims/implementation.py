"""The code under test: ours, or a user's module in its place, behind the same guards."""

import traceback
from contextlib import nullcontext
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

import theory
from llpverify import reference
from llpverify.claims.ranges import Tried
from llpverify.engine.declaration import Function
from llpverify.errors import InputError
from llpverify.plugins import load_module
from llpverify.problems.arrays import Floats
from llpverify.workers import activity

type Shape = tuple[int, ...]

FORMULAS = ("eta", "kappa1", "kappa2", "kappa3", "theta", "rho")
FUNCTIONS = (*reference.__all__, *FORMULAS)

BAGS_PER_CALL = 20_000
"""The most that a sampler is asked for at once, so that a slow one returns in time."""

UNIT_LENGTH = 1e-6
"""How far a unit normal may be from length 1: eight roundings in single precision."""


class Fault(Exception):
    """A function of the implementation broke its interface."""

    def __init__(self, function: str, finding: str) -> None:
        super().__init__(f"{function} {finding}")
        self.function = function


class Implementation:
    """The eleven functions. Those that the module at ``source`` lacks are ours."""

    def __init__(self, source: str | None = None) -> None:
        module = None if source is None else load_module(source)
        found = {name: getattr(module, name, None) for name in FUNCTIONS}
        self.theirs = {name: function for name, function in found.items() if callable(function)}
        self.tried = Tried()
        if source is not None and not self.theirs:
            raise InputError(f"{source} has none of the known functions: {', '.join(FUNCTIONS)}")

    def __getitem__(self, name: str) -> Function:
        return self._sample_bags if name == "sample_bags" else partial(self._call, name)

    def _sample_bags(self, *arguments: Any) -> Floats:
        *gaussian, m, q, k, rng = arguments
        sizes = [min(BAGS_PER_CALL, m - start) for start in range(0, m, BAGS_PER_CALL)]
        parts = [self._call("sample_bags", *gaussian, n, q, k, rng) for n in sizes]
        return np.concatenate(parts) if len(parts) > 1 else np.asarray(parts[0])

    def _call(self, name: str, *arguments: Any) -> Any:
        function = self.theirs.get(name) or getattr(theory if name in FORMULAS else reference, name)
        self.tried.add(_sizes(name, arguments))
        # Ours are spared the cost of a copy: they get views that cannot be written to.
        guard = np.copy if name in self.theirs else _read_only
        copies = [guard(a) if isinstance(a, np.ndarray) else a for a in arguments]
        try:
            with activity.calling(name) if name in self.theirs else nullcontext():
                returned = function(*copies)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise Fault(name, _raised(error, function)) from error
        for position, (given, copy) in enumerate(zip(arguments, copies, strict=True), 1):
            if name in self.theirs and copy is not given and not np.array_equal(given, copy):
                raise Fault(name, f"mutated its input: it modified argument {position} in place")
        return _checked(name, returned, _promised(name, arguments))


def _read_only(array: Floats) -> Floats:
    view = array.view()
    view.flags.writeable = False
    return view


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


def _raised(error: BaseException, function: Function) -> str:
    """The exception, and the last line that it passed in the function's own file."""
    file = getattr(getattr(function, "__code__", None), "co_filename", "")
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    where = f" ({Path(file).name}, line {lines[-1]})" if lines else ""
    return f"raised {type(error).__name__}: {error}{where}"
