"""Checks of a sample complexity: the statement with its (ε, δ, m), a quantile, and an exponent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import ceil, log

import numpy as np
import scipy
from numpy.typing import ArrayLike

from llpverify.arrays import Floats, finite
from llpverify.engine.comparisons import Comparison, at_most
from llpverify.engine.declaration import Trial
from llpverify.engine.measurements import MISS, Estimate, Rate, rate_of
from llpverify.errors import InputError

LEAST_DELTA = 1e-6


def pac_guarantee(
    trial: Trial,
    errors: Callable[[int, int], ArrayLike],
    *,
    epsilon: float,
    delta: float,
    m: float,
) -> Comparison:
    """Claim that with m samples, Pr[error > ε] ≤ δ.

    ``errors(m, runs)`` gives the error of each of so many independent runs, where NaN counts as a
    miss. It is asked for 6/δ runs, which show the claim if none misses, and for more while the
    case is undecided. The test is exact, and must rule out a chance of 1.1 δ (1.03 δ at the full
    level).
    """
    if not LEAST_DELTA <= delta < 1:
        raise InputError(f"delta must be at least {LEAST_DELTA:g} and below 1, got {delta:g}")
    least = -log(MISS) / delta
    runs, m = trial.size(least, full=least), ceil(m)
    found = np.asarray(errors(m, runs), dtype=np.float64)
    if found.shape != (runs,):
        raise InputError(f"errors({m}, {runs}) must give {runs} numbers, got shape {found.shape}")
    trial.note(m=m)
    misses = rate_of(~(found <= finite("epsilon", epsilon)))
    return at_most("Pr[error > ε]", misses, delta, resolution=0.1)


@dataclass(frozen=True)
class Quantile(Estimate):
    """The ``p`` quantile of ``samples``. It is above a bound if more than 1 - p of them are."""

    samples: Floats = field(kw_only=True, repr=False)
    p: float = field(kw_only=True)

    def p_value(self, bound: Floats, side: int) -> Floats:
        within = self.samples.searchsorted(bound, side="right" if side > 0 else "left")
        above = Rate(np.asarray(len(self.samples) - within), np.asarray(len(self.samples)))
        return above.p_value(np.asarray(1 - self.p), side)


def quantile_of(samples: ArrayLike, p: float) -> Estimate:
    """The value that a share p of independent samples lie below. Its tests are exact.

    Its standard error is read from the order statistics, two binomial errors to each side.

    >>> float(quantile_of(np.arange(1, 100), 0.9).value)
    90.0
    """
    values = np.sort(finite("samples", samples))
    if values.ndim != 1 or len(values) < 3 or not 0 < p < 1:
        raise InputError("a quantile needs a list of at least 3 samples, and p between 0 and 1")
    # On the scale of log-odds, even the far quantiles of most distributions are evenly spaced.
    step = 2 / np.sqrt(len(values) * p * (1 - p))
    shares = scipy.special.expit(scipy.special.logit(p) + np.array([-step, 0, step]))
    low, value, high = np.quantile(values, shares, method="weibull")
    return Quantile(value, (high - low) / 4, samples=values, p=p)


def exponent_of(values: ArrayLike, measured: Sequence[Estimate]) -> Estimate:
    """The power of ``values`` with which independent, positive estimates grow, with its error.

    This is the least-squares slope on log-log scales. Its standard error is that of the estimates,
    to first order; it does not allow for the bend of a curve that is no power.

    >>> slope = exponent_of([1, 10, 100], [Estimate(y, y / 10) for y in (1, 0.1, 0.01)])
    >>> print(f"{slope.value:.2f} ± {slope.standard_error:.2f}")
    -1.00 ± 0.03
    """
    x, y = finite("values", values), finite("measured", [each.value for each in measured])
    if x.shape != y.shape[:1] or len(set(x)) < 2 or min(x.min(), y.min()) <= 0:
        raise InputError(
            "an exponent needs two or more different values with an estimate each, all positive"
        )
    centred = np.log(x) - np.log(x).mean()
    weights = centred / (centred @ centred)
    parts = (weights * (np.array([each.standard_error for each in measured]) / y).T) ** 2
    variance = parts.sum(axis=-1)
    with np.errstate(invalid="ignore", divide="ignore"):  # Welch and Satterthwaite.
        freedom = variance**2 / (parts**2 @ [1 / each.degrees_of_freedom for each in measured])
    least = np.nan_to_num(freedom, nan=np.inf, posinf=np.inf).min()
    return Estimate(weights @ np.log(y), np.sqrt(variance), float(least))
