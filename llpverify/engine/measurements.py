"""Measured values, each with the law of its own error.

Every method takes a ``side``: +1 asks whether the true value is above a bound, -1 below it.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy  # It loads scipy.stats, which is slow to import, on first use.
from numpy.typing import ArrayLike

from llpverify.arrays import Floats
from llpverify.errors import InputError

MISS = 0.0025
"""The chance that one data set hides a "detectable" discrepancy. A case gets four, so 1% in all."""

SKEW_FROM = 30
"""The samples from which their skewness is used. Below that its own noise would spoil the test."""


@dataclass(frozen=True)
class Exact:
    """A computed value, with no sampling error."""

    value: Floats
    standard_error: float = 0.0

    def p_value(self, bound: Floats, side: int) -> Floats:
        return np.where(side * (self.value - bound) > 0, 0.0, 1.0)

    def reach(self, bound: Floats, side: int, alpha: float) -> Floats:
        return np.zeros_like(bound)


@dataclass(frozen=True)
class Estimate:
    """A sampled value whose error follows Student's t. Use it when you know the standard error.

    Attributes
    ----------
    value, standard_error : ndarray
    degrees_of_freedom : float, default=inf
    skewness : ndarray or float, default=0
        That of the value itself, not of the samples behind it.

    Examples
    --------
    >>> from llpverify.verification import equal
    >>> equal("slope", Estimate(2.196, 0.1), 2).p_values.round(3)
    np.float64(0.05)
    """

    value: Floats
    standard_error: Floats
    degrees_of_freedom: float = np.inf
    skewness: Floats | float = 0.0

    def p_value(self, bound: Floats, side: int) -> Floats:
        """A t test, with Hall's (1992) transformation to keep skew out of the far tails."""
        with np.errstate(all="ignore"):
            t = np.nan_to_num((self.value - bound) / self.standard_error).clip(-1e50, 1e50)
        a = self.skewness / 3
        t = t + a * t**2 + a**2 * t**3 / 3 + a / 2
        return np.asarray(scipy.stats.t.sf(side * t, self.degrees_of_freedom), dtype=np.float64)

    def reach(self, bound: Floats, side: int, alpha: float) -> Floats:
        """How far past the bound the truth must be for a test at level ``alpha`` to notice."""
        critical, margin = scipy.stats.t.isf([alpha, MISS], self.degrees_of_freedom)
        return np.asarray((critical + margin) * self.standard_error, dtype=np.float64)


@dataclass(frozen=True)
class Rate:
    """The share of independent trials in which an event happened. Its tests are exact."""

    events: Floats
    trials: Floats

    @property
    def value(self) -> Floats:
        return self.events / self.trials

    @property
    def standard_error(self) -> Floats:
        return np.sqrt(self.value * (1 - self.value) / self.trials)

    def p_value(self, bound: Floats, side: int) -> Floats:
        events, rate = (self.events, bound) if side > 0 else (self.trials - self.events, 1 - bound)
        tail = scipy.stats.binom.sf(events - 1, self.trials, np.clip(rate, 0, 1))
        return np.where(rate < 0, 0.0, tail)  # Every rate is above a negative bound.

    def reach(self, bound: Floats, side: int, alpha: float) -> Floats:
        rate = np.clip(bound if side > 0 else 1 - bound, 0, 1)
        critical = 1 + scipy.stats.binom.isf(alpha, self.trials, rate)
        noticed = scipy.stats.beta.isf(MISS, critical, self.trials - critical + 1)
        return np.asarray(np.where(critical > self.trials, 1, noticed).clip(rate) - rate)


type Measurement = Exact | Estimate | Rate


def mean_of(samples: ArrayLike) -> Estimate:
    """The mean of three or more independent samples along the first axis, with its error."""
    values = np.atleast_1d(np.asarray(samples, dtype=np.float64))
    n = len(values)
    if n < 3:
        raise InputError(f"a mean and its standard error need at least 3 samples, got {n}")
    values = np.ascontiguousarray(np.moveaxis(values, 0, -1))
    mean = values.mean(axis=-1)
    centred = values - mean[..., None]
    squares = centred * centred
    scatter = squares.sum(axis=-1)
    with np.errstate(all="ignore"):
        skewness = np.nan_to_num(np.vecdot(squares, centred) / scatter**1.5, posinf=0, neginf=0)
    return Estimate(mean, np.sqrt(scatter / (n * (n - 1))), n - 1, skewness * (n >= SKEW_FROM))


def function_of_means(function: Callable[..., ArrayLike], *samples: ArrayLike) -> Estimate:
    """A smooth function of the means of paired samples, with a jackknife standard error.

    Parameters
    ----------
    function : callable
        Gets one mean for each array of samples, and must broadcast over a first axis.
    *samples : array-like of shape (n, ...)

    Returns
    -------
    Estimate

    Examples
    --------
    >>> ratio = function_of_means(lambda a, b: a / b, [2, 4, 6], [1, 2, 3])
    >>> float(ratio.value)
    2.0
    """
    arrays = [np.asarray(values, dtype=np.float64) for values in samples]
    groups = min(len(arrays[0]), 256)
    size = len(arrays[0]) // groups
    parts = [a[: groups * size].reshape(groups, size, *a.shape[1:]).mean(axis=1) for a in arrays]
    whole = np.asarray(function(*(part.mean(axis=0, keepdims=True) for part in parts)))
    others = np.asarray(function(*((part.sum(axis=0) - part) / (groups - 1) for part in parts)))
    return mean_of(groups * whole - (groups - 1) * others)


def ratio_of_means(above: ArrayLike, below: ArrayLike) -> Estimate:
    """The ratio of the means of paired samples, with its standard error to first order."""
    above, below = np.asarray(above, dtype=np.float64), np.asarray(below, dtype=np.float64)
    ratio = above.mean() / below.mean()
    return mean_of(ratio + (above - ratio * below) / below.mean())


def rate_of(events: ArrayLike, out_of: ArrayLike | None = None) -> Rate:
    """The share of independent trials in which an event happened. Its tests are exact.

    Parameters
    ----------
    events : array-like
        Booleans with the trials along the first axis or, with ``out_of``, counts.
    out_of : array-like, optional
        The number of trials behind each count.

    Returns
    -------
    Rate

    Examples
    --------
    >>> float(rate_of([True, False, False, False]).value), float(rate_of(25, out_of=100).value)
    (0.25, 0.25)
    """
    if out_of is None:
        happened = np.atleast_1d(np.asarray(events, dtype=bool))
        events, out_of = happened.sum(axis=0), len(happened)
    rate = Rate(np.asarray(events, dtype=np.float64), np.asarray(out_of, dtype=np.float64))
    if not np.all((rate.events >= 0) & (rate.events <= rate.trials) & (rate.trials > 0)):
        raise InputError("a rate needs at least one trial, and from none to all of them as events")
    return rate
