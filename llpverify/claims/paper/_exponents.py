"""The exponents of a sample size, measured from the errors of many runs.

The root mean square error ε falls as 1/√m. So the bags that a fixed ε needs are in proportion to
m ε², and the change of that between two settings gives the power of the parameter that differs.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

import theory
from llpverify.engine import Estimate, Trial, at_most, mean_of
from llpverify.engine.comparisons import Comparison, Options
from llpverify.problems import Problem
from llpverify.problems.arrays import Floats

DELTA = 0.1
"""The δ at which bounds are read. It enters them only through a logarithm."""

EXPONENT = Options(unit="exponent", rtol=0.05)
"""The 0.05 is for terms of lower order. At ε = 0.2, for one, they are 4% of the mean square."""


@dataclass(frozen=True)
class Setting:
    """m bags of a problem whose normal is the longest axis of Σ, where r̂ strays the most."""

    m: int
    d: int = 3
    q: int = 3
    k: int = 1
    ell: float = 0.0
    condition: float = 1.0
    shift: float = 0.0

    def problem(self) -> Problem:
        axes = np.eye(self.d)
        cov = axes + (self.condition - 1) * np.outer(axes[0], axes[0])
        return Problem(self.shift * axes[1], cov, axes[0], -self.ell * np.sqrt(self.condition))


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

    def in_parameter(self, name: str, start: Setting, end: Setting, runs: int) -> Comparison:
        """From ``start`` to ``end``, the bags needed grow no faster in ``name`` than the bound."""
        factor = PARAMETERS[name](end) / PARAMETERS[name](start)
        before, after = (at.m * self._squares(at, runs) for at in (start, end))
        allowed = np.log(np.divide(self.bound(0.1, end), self.bound(0.1, start))) / np.log(factor)
        return at_most(f"power of {name}", _log_ratio(after, before, factor), allowed, **EXPONENT)

    def in_accuracy(self, start: Setting, times: int, runs: int) -> Comparison:
        """With ``times`` as many bags, ε falls at least as fast as the bound says."""
        measured, stated = self.powers_of_accuracy(start, times, runs)
        return at_most("power of 1/ε", measured, stated, **EXPONENT)

    def powers_of_accuracy(
        self, start: Setting, times: int, runs: int, epsilon: float = 0.1
    ) -> tuple[Estimate, Floats]:
        """The p in m ∝ ε^-p: as measured, and as the bound has it at ``epsilon``.

        The smaller setting is cheap, and so is run three times as often.
        """
        end = replace(start, m=times * start.m)
        fall = _log_ratio(self._squares(start, 3 * runs), self._squares(end, runs), times)
        error = 2 * fall.standard_error / fall.value**2
        stated = np.log2(np.divide(self.bound(epsilon / 2, start), self.bound(epsilon, start)))
        return Estimate(2 / fall.value, error, fall.degrees_of_freedom), stated

    def _squares(self, at: Setting, runs: int) -> Floats:
        self.trial.note(**asdict(at))
        return self.errors(self.trial, at, self.trial.size(runs, full=6 * runs)) ** 2


def _log_ratio(above: Floats, below: Floats, base: float) -> Estimate:
    """The log of the ratio of two independent means, with its standard error to first order."""
    a, b = mean_of(above), mean_of(below)
    spread = np.hypot(a.standard_error / a.value, b.standard_error / b.value)
    freedom = min(a.degrees_of_freedom, b.degrees_of_freedom)
    return Estimate(np.log(a.value / b.value) / np.log(base), spread / np.log(base), freedom)
