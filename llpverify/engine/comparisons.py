"""Measured against predicted: what a check yields."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypedDict, Unpack, get_args

import numpy as np
from numpy.typing import ArrayLike

from llpverify.arrays import Floats, finite
from llpverify.engine.measurements import MISS, Estimate, Exact, Measurement, Rate
from llpverify.errors import InputError

type Relation = Literal["=", "≤", "≥"]
type Unit = Literal["share", "exponent"]
"""What a discrepancy is: a share of the comparison's scale, or a difference of two exponents."""

ROUNDING = 1e-12
"""The default ``rtol``: some 4500 roundings of a double, for short well-conditioned formulas."""

SINGLE_ROUNDING = 1e-3
"""The default ``rtol32``, for code that computes in float32 on the ordinary range.

One rounding is 6e-8. At |ℓ| = 2 the textbook 1 - Φ(ℓ) loses a factor 44 of that, and the variance
of the rarer class, a difference of terms 50 times its size, a factor 57 more. That makes 1.5e-4,
and the formulas take a few such steps.
"""

RESOLUTION: dict[Unit, float] = {"share": 0.03, "exponent": 0.25}
"""By default, the discrepancy that a statistical comparison must rule out at the quick level."""


class Options(TypedDict, total=False):
    """The keywords of ``at_most``, ``at_least`` and ``equal``, which describes them."""

    scale: ArrayLike
    rtol: ArrayLike
    rtol32: float
    resolution: float
    unit: Unit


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
    unit: Unit = "share"
    rtol32: float = SINGLE_ROUNDING

    @property
    def is_statistical(self) -> bool:
        return not isinstance(self.measured, Exact)

    @cached_property
    def p_values(self) -> Floats:
        """The chance of so large a violation if the relation holds; 0 or 1 for exact values."""
        tails = [self.measured.p_value(self._limit(side), side) for side in self._sides]
        return np.asarray(np.minimum(1, len(tails) * np.min(tails, axis=0)), dtype=np.float64)

    def detectable(self, alpha: float) -> Floats:
        """The smallest discrepancy, relative to the scale, that one test at ``alpha`` notices."""
        sides = self._sides
        reach = [self.measured.reach(self._limit(s), s, alpha / len(sides)) for s in sides]
        return _share(self.allowance + np.max(reach, axis=0), self.scale)

    def tolerated(self, resolution: float) -> Floats:
        """The discrepancy to rule out: the resolution, or ``rtol`` where that allows more."""
        return np.maximum(resolution, _share(self.allowance, self.scale))

    def rules_out(self, resolution: float) -> bool:
        """Whether the data show that no entry is off by as much as ``tolerated``.

        This is a test of equivalence: its null hypothesis is that the discrepancy is that large.
        """
        if not self.is_statistical:
            return True
        margin = self.tolerated(resolution) * self.scale
        tails = [self.measured.p_value(self.predicted + s * margin, -s) for s in self._sides]
        return bool(np.max(tails) < MISS)

    def in_single_precision(self) -> Comparison:
        """With the tolerance that float32 meets. Sampling error is far above it anyway."""
        if self.is_statistical:
            return self
        return replace(self, allowance=np.maximum(self.allowance, self.rtol32 * self.scale))

    @cached_property
    def tightness(self) -> Floats:
        """How close an inequality came: the smaller side over the larger, for positive sides."""
        bound = np.where(self.predicted == 0, self.scale, abs(self.predicted))
        size = np.maximum(bound, abs(self.measured.value))
        excess = self._sides[0] * (self.measured.value - self.predicted)
        return np.asarray(_share(size + excess, size).clip(0), dtype=np.float64)

    @property
    def height(self) -> tuple[float, ...]:
        """What the search raises: the tightness or, where that is flat, the excess and value."""
        side = self._sides[0]
        value = np.broadcast_to(side * self.measured.value, self.predicted.shape)
        return self.tightness.max(), (value - side * self.predicted).max(), value.max()

    @cached_property
    def discrepancy(self) -> Floats:
        """|measured - predicted|, relative to the scale."""
        return _share(abs(self.measured.value - self.predicted), self.scale)

    @property
    def _sides(self) -> tuple[int, ...]:
        return {"=": (1, -1), "≤": (1,), "≥": (-1,)}[self.relation]

    def _limit(self, side: int) -> Floats:
        return np.asarray(self.predicted + side * self.allowance)


def equal(
    name: str, measured: Measurement | ArrayLike, predicted: ArrayLike, **options: Unpack[Options]
) -> Comparison:
    """Claim that two things agree in every entry.

    Plain numbers must agree to rounding. A sampled value must agree within its sampling error, and
    its data must rule out a discrepancy as large as the resolution.

    Parameters
    ----------
    name : str
        What is compared, for the report.
    measured : array-like, or the result of ``mean_of``, ``rate_of`` or ``function_of_means``
    predicted : array-like
    **options
        scale : array-like, default=abs(predicted)
            What discrepancies are relative to. Use 1 for a probability.
        rtol : array-like, default=1e-12
            The share of the scale that rounding, or a known bias, may account for.
        rtol32 : float, default=1e-3
            The same for plain numbers from an implementation, on the ordinary range.
        resolution : float, default=0.03
            The share of the scale that the quick level must rule out.
        unit : {"share", "exponent"}, default="share"
            For an exponent the scale defaults to 1, and the resolution to 0.25.

    Returns
    -------
    Comparison
        For a check to yield, or for ``assert_holds``.

    Examples
    --------
    >>> equal("sum", [0.1 + 0.2, 0.31], 0.3).p_values
    array([1., 0.])
    """
    return _compare(name, "=", measured, predicted, options)


def at_most(
    name: str, measured: Measurement | ArrayLike, bound: ArrayLike, **options: Unpack[Options]
) -> Comparison:
    """Claim that a value does not exceed a bound. The search looks for the closest case."""
    return _compare(name, "≤", measured, bound, options)


def at_least(
    name: str, measured: Measurement | ArrayLike, bound: ArrayLike, **options: Unpack[Options]
) -> Comparison:
    """Claim that a value does not fall below a bound. The search looks for the closest case."""
    return _compare(name, "≥", measured, bound, options)


def _compare(
    name: str,
    relation: Relation,
    measured: Measurement | ArrayLike,
    predicted: ArrayLike,
    options: Options,
) -> Comparison:
    if unknown := options.keys() - Options.__annotations__.keys():
        known = ", ".join(Options.__annotations__)
        raise TypeError(f"a comparison takes {known}, not {min(unknown)}")
    if (unit := options.get("unit", "share")) not in get_args(Unit.__value__):
        raise InputError(f"unit must be 'share' or 'exponent', got {unit!r}")
    scale = options.get("scale", 1 if unit == "exponent" else predicted)
    if not isinstance(measured, Exact | Estimate | Rate):
        measured = Exact(np.asarray(measured, dtype=np.float64))
    finite(f"the standard error of {name}", measured.standard_error)
    _, predicted, scale = np.broadcast_arrays(
        finite(f"the measured {name}", measured.value),
        finite(f"the predicted {name}", predicted),
        abs(finite(f"the scale of {name}", scale)),
    )
    if relation == "=" and not isinstance(measured, Exact) and not scale.all():
        raise InputError(f"{name} is predicted to be 0, so give a scale= for its discrepancy")
    allowance = scale * finite(f"the rtol of {name}", options.get("rtol", ROUNDING))
    asked = (
        options.get("resolution", RESOLUTION[unit]),
        unit,
        options.get("rtol32", SINGLE_ROUNDING),
    )
    return Comparison(name, relation, measured, predicted, scale, allowance, *asked)


def _share(part: Floats, whole: Floats) -> Floats:
    """part/whole, where nothing out of nothing is 0."""
    with np.errstate(all="ignore"):
        return np.where(part == 0, 0.0, part / whole)
