"""The exponents of a sample size, each measured from the errors of many runs at five settings.

The root mean square error ε falls as 1/√m. So the bags that a fixed ε needs are in proportion to
m ε², and the growth of that along the settings gives the power of the parameter that differs.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import theory
from llpverify.arrays import Floats
from llpverify.engine import Estimate, Trial, at_most, mean_of
from llpverify.engine.asymptotics import exponent_of
from llpverify.engine.comparisons import Comparison, Options
from llpverify.problems import Problem

DELTA = 0.1
"""The δ at which bounds are read. It enters them only through a logarithm."""

EXPONENT = Options(unit="exponent", rtol=0.05)
"""The 0.05 is for terms of lower order: an O() says nothing of them, and they tilt a slope."""


@dataclass(frozen=True)
class Setting:
    """m bags of a problem whose normal is the longest axis of Σ, where r̂ strays the most."""

    m: int = 10**6
    d: int = 4
    q: int = 3
    k: int = 1
    ell: float = 0.0
    condition: float = 1.0
    shift: float = 0.0

    def problem(self) -> Problem:
        axes = np.eye(self.d)
        cov = axes + (self.condition - 1) * np.outer(axes[0], axes[0])
        return Problem(self.shift * axes[1], cov, axes[0], -self.ell * np.sqrt(self.condition))

    def along(self, name: str, first: float, last: float) -> list[Setting]:
        """Five settings, with one field in geometric progression."""
        kind: Any = round if name in ("m", "d") else float
        return [replace(self, **{name: kind(value)}) for value in np.geomspace(first, last, 5)]


PARAMETERS: dict[str, Callable[[Setting], float]] = {
    "d": lambda at: at.d,
    "q": lambda at: at.q,
    "ℓ": lambda at: at.ell,
    "1/ℓ": lambda at: 1 / at.ell,
    "|μ|": lambda at: at.shift,
    "λmax/λmin": lambda at: at.condition,
    "1/|η|": lambda at: 1 / abs(float(theory.eta(at.q, at.k))),
}


@dataclass(frozen=True)
class Exponents:
    """A method's errors, set against the sample size that the paper gives it.

    ``errors(trial, setting, runs)`` has a row for each run, and a column for each kind of error.
    ``bound(ε, setting)`` has a sample size for each column.
    """

    trial: Trial
    errors: Callable[[Trial, Setting, int], Floats]
    bound: Callable[[float, Setting], ArrayLike]

    def in_parameter(
        self, name: str, settings: Sequence[Setting], runs: int = 16, columns: slice = slice(None)
    ) -> Comparison:
        """Along these settings, the bags needed grow no faster in ``name`` than the bound."""
        values = [PARAMETERS[name](at) for at in settings]
        needs = [mean_of(at.m * self._squares(at, runs)[:, columns]) for at in settings]
        bounds = np.array([np.ravel(self.bound(0.1, at))[columns] for at in settings])
        allowed = np.polyfit(np.log(values), np.log(bounds), 1)[0]
        return at_most(f"power of {name}", exponent_of(values, needs), allowed, **EXPONENT)

    def in_accuracy(self, settings: Sequence[Setting], runs: int = 32) -> tuple[Estimate, Floats]:
        """The p in m ∝ ε^-p: as measured over these m, and as the bound has it at ε = 0.1."""
        squares = [mean_of(self._squares(at, runs)) for at in settings]
        slope = exponent_of([at.m for at in settings], squares)
        error = 2 * slope.standard_error / slope.value**2
        stated = np.log2(np.divide(self.bound(0.05, settings[0]), self.bound(0.1, settings[0])))
        return Estimate(-2 / slope.value, error, slope.degrees_of_freedom), stated

    def _squares(self, at: Setting, runs: int) -> Floats:
        """With many features a run costs more and varies less, so it is repeated less."""
        self.trial.note(**asdict(at))
        fewer = max(4, runs * min(1, 10 / at.d))
        return self.errors(self.trial, at, self.trial.size(fewer, full=6 * fewer)) ** 2
