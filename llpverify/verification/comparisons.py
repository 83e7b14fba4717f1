"""Measured against predicted: what a check yields."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from llpverify.problems.arrays import Floats, finite
from llpverify.verification.measurements import Exact, Measurement

Relation: TypeAlias = Literal["=", "≤", "≥"]
Measured: TypeAlias = Measurement | ArrayLike

ROUNDING = 1e-12
"""The default ``rtol``: some 4500 roundings of a double, for short well-conditioned formulas."""

RESOLUTION = 0.03
"""The discrepancy that a statistical comparison must be able to detect at the quick level."""


class Options(TypedDict, total=False):
    """The keywords of ``equal``, ``at_most`` and ``at_least``."""

    scale: ArrayLike  # What discrepancies are relative to; |predicted| by default.
    rtol: ArrayLike  # The share of the scale that rounding, or a known bias, may account for.
    resolution: float  # The share of the scale that the quick level must be able to detect.


@dataclass(frozen=True)
class Comparison:
    """``measured relation predicted``, entry by entry. The arrays have one shape."""

    name: str
    relation: Relation
    measured: Measurement
    predicted: Floats
    scale: Floats
    allowance: Floats
    resolution: float

    @property
    def is_statistical(self) -> bool:
        return not isinstance(self.measured, Exact)

    @cached_property
    def p_values(self) -> Floats:
        """The chance of so large a violation if the relation holds; 0 or 1 for exact values."""
        tails = [self.measured.p_value(self._limit(side), side) for side in self._sides]
        return np.asarray(np.minimum(1, len(tails) * np.min(tails, axis=0)), dtype=np.float64)

    def detectable(self, alpha: float) -> Floats:
        """The smallest violation, relative to the scale, that a test at ``alpha`` would notice."""
        sides = self._sides
        reach = [self.measured.reach(self._limit(s), s, alpha / len(sides)) for s in sides]
        return _share(self.allowance + np.max(reach, axis=0), self.scale)

    def blind_spot(self, alpha: float) -> float:
        """The largest violation that noise could hide; none where an inequality clearly holds."""
        if not self.is_statistical:
            return 0.0
        side = self._sides[0]
        is_clear = self.relation != "=" and self.measured.p_value(self._limit(side), -side) < alpha
        return float(np.where(is_clear, 0, self.detectable(alpha)).max())

    @cached_property
    def tightness(self) -> Floats:
        """How close an inequality came: the smaller side over the larger, for positive sides."""
        bound = np.where(self.predicted == 0, self.scale, abs(self.predicted))
        size = np.maximum(bound, abs(self.measured.value))
        excess = self._sides[0] * (self.measured.value - self.predicted)
        return np.asarray(_share(size + excess, size).clip(0), dtype=np.float64)

    @cached_property
    def discrepancy(self) -> Floats:
        """|measured - predicted|, relative to the scale."""
        return _share(abs(self.measured.value - self.predicted), self.scale)

    @property
    def _sides(self) -> tuple[int, ...]:
        return {"=": (1, -1), "≤": (1,), "≥": (-1,)}[self.relation]

    def _limit(self, side: int) -> Floats:
        return np.asarray(self.predicted + side * self.allowance)


def equal(name: str, measured: Measured, predicted: ArrayLike, **o: Unpack[Options]) -> Comparison:
    """Plain numbers agree to rounding; ``mean_of`` and ``rate_of`` to their standard error."""
    return _compare(name, "=", measured, predicted, o)


def at_most(name: str, measured: Measured, bound: ArrayLike, **o: Unpack[Options]) -> Comparison:
    """``measured`` does not exceed the bound. The search looks for the case that comes closest."""
    return _compare(name, "≤", measured, bound, o)


def at_least(name: str, measured: Measured, bound: ArrayLike, **o: Unpack[Options]) -> Comparison:
    """``measured`` is not below the bound. The search looks for the case that comes closest."""
    return _compare(name, "≥", measured, bound, o)


def _compare(
    name: str, relation: Relation, measured: Measured, predicted: ArrayLike, options: Options
) -> Comparison:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"a comparison takes scale, rtol and resolution, not {min(unknown)}")
    if not isinstance(measured, Measurement):
        measured = Exact(np.asarray(measured, dtype=np.float64))
    finite(f"the standard error of {name}", measured.standard_error)
    _, predicted, scale = np.broadcast_arrays(
        finite(f"the measured {name}", measured.value),
        finite(f"the predicted {name}", predicted),
        abs(finite(f"the scale of {name}", options.get("scale", predicted))),
    )
    if relation == "=" and not isinstance(measured, Exact) and not scale.all():
        raise ValueError(f"{name} is predicted to be 0, so give a scale= for its discrepancy")
    allowance = scale * finite(f"the rtol of {name}", options.get("rtol", ROUNDING))
    resolution = options.get("resolution", RESOLUTION)
    return Comparison(name, relation, measured, predicted, scale, allowance, resolution)


def _share(part: Floats, whole: Floats) -> Floats:
    """part/whole, where nothing out of nothing is 0."""
    with np.errstate(all="ignore"):
        return np.where(part == 0, 0.0, part / whole)
