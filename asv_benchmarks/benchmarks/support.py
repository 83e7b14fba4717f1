"""What the benchmarks share: finding a feature, drawing data, and the measures of one call."""

import inspect
import math
import tracemalloc
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import wraps
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .child import clock

Call = Callable[[], object]

SIZES = {"m": [200, 2000], "q": [3, 20], "d": [10, 40]}


def feature(module: str, name: str) -> Any:
    """A public name of the project. asv skips a benchmark whose ``setup`` cannot find it."""
    try:
        home = import_module(module)
        if hasattr(home, name):
            return getattr(home, name)
    except ModuleNotFoundError as error:
        if not f"{error.name}.".startswith(("llpverify.", "theory.")):
            raise
    raise NotImplementedError(f"this commit has no {module}.{name}")


class Drawn(NamedTuple):
    problem: Any
    bags: Any


def positives(q: int) -> int:
    """The label sum of every bag. Only pairs are balanced."""
    return max(1, q // 3)


def sample(m: int, q: int, d: int, family: str = "general", seed: int = 0) -> Drawn:
    """A problem and its bags, of shape (m, q, d). Only the general family has an offset."""
    rng = np.random.default_rng(seed)
    draw = feature("llpverify.problems", "random_problem")
    problem = draw(family, d, rng, offset=family == "general")
    oracle = feature("llpverify.problems", "fixed_count_bags")
    return Drawn(problem, oracle(problem, m, q, positives(q), rng).rows)


def fit_arguments(bags: Any) -> tuple[Any, Any, Any]:
    """X, y and the bags' ids, as an estimator takes them."""
    m, q, d = bags.shape
    return bags.reshape(-1, d), np.full(m * q, positives(q) / q), np.arange(m * q) // q


def loss(unit: str, tolerance: float) -> Callable[[Callable[..., float]], Callable[..., float]]:
    """Make a ``track_`` benchmark, which the gate lets grow by the factor ``tolerance``.

    asv takes NaN for a skip and misjudges values that are not positive, so these raise.
    """

    def decorate(measure: Callable[..., float]) -> Callable[..., float]:
        @wraps(measure)
        def checked(*parameters: Any) -> float:
            value = float(measure(*parameters))
            if not 0 < value < math.inf:
                raise ValueError(f"a loss must be positive and finite, got {value}")
            return value

        vars(checked).update(unit=unit, tolerance=tolerance)
        return checked

    return decorate


class Benchmark(ABC):
    """asv runs ``setup`` before each sample, but one ``prepare`` serves a process."""

    call: Any = None
    timer = staticmethod(clock)
    number = rounds = 1

    @property
    def version(self) -> str:
        """asv drops results of another version. Its own would miss a change to ``prepare``."""
        kinds = [kind for kind in type(self).__mro__ if issubclass(kind, Benchmark)]
        files = sorted({inspect.getfile(kind) for kind in kinds})
        return sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()

    @abstractmethod
    def prepare(self, *parameters: Any) -> Call:
        """Find the features, make the input, and return the call that is measured."""

    def setup(self, *parameters: Any) -> None:
        self.call = self.call or self.prepare(*parameters)


class Cost(Benchmark):
    """The time and the memory of one call."""

    warmup_time = 1e-9  # One call.
    repeat = (2, 25, 0.1)

    def time_call(self, *parameters: Any) -> None:
        self.call()

    def peakmem_call(self, *parameters: Any) -> None:
        self.call()

    @loss("bytes", 1.5)
    def track_allocated(self, *parameters: Any) -> float:
        """The peak of the call's own allocations. ``peakmem`` also has the libraries and input."""
        tracemalloc.start()
        self.call()
        return tracemalloc.get_traced_memory()[1]


def grid(**axes: list[Any]) -> tuple[list[str], list[list[Any]]]:
    """asv's ``param_names`` and ``params``."""
    return list(axes), list(axes.values())
