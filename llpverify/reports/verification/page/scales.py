"""An axis that suits its values, be they moments, tail probabilities or all the same."""

from dataclasses import dataclass
from math import asinh, ceil, floor, isfinite, log10

DECADES = 12
"""A log axis draws a probability that lies this far below the largest one at 0."""

CROWDED = 30
"""An axis is logarithmic if many values are this many times smaller than the largest."""

APART = 0.22
"""The share of an axis that a label needs."""

TINY = 1e-200
STEPS = (1, 2, 2.5, 5, 10)
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Scale:
    """Linear; or, with a ``knee``, logarithmic in both signs and linear from -knee to knee."""

    low: float
    high: float
    knee: float = 0.0

    def share(self, value: float) -> float:
        """0 at the low end of the axis, and 1 at the high end or beyond."""
        values = self.low, min(max(value, self.low), self.high), self.high
        low, at, high = (asinh(v / self.knee) if self.knee else v for v in values)
        return (at - low) / (high - low)

    def ticks(self) -> list[tuple[float, str]]:
        """A few round values and their labels, far enough apart to be read."""
        if not self.knee:
            power = 10.0 ** floor(log10((self.high - self.low) / 4))
            step = next(power * n for n in STEPS if power * n > APART * (self.high - self.low))
            steps = range(ceil(self.low / step), floor(self.high / step) + 1)
            return [(n * step, number(n * step, 6)) for n in steps]
        end = max(self.high, self.low, key=abs)
        stride = ceil(APART / abs(self.share(end) - self.share(end / 10)))
        highest = floor(log10(abs(end)) / stride) * stride
        powers = range(highest, ceil(log10(self.knee)) - 1, -stride)
        kept: list[float] = []
        for value in (0.0, *(sign * 10.0**power for power in powers for sign in (1, -1))):
            is_clear = all(abs(self.share(value) - self.share(k)) > 0.9 * APART for k in kept)
            if is_clear and self.low <= value <= self.high:
                kept.append(value)
        return [(value, number(value)) for value in kept]


def linear(values: list[float]) -> Scale:
    low, high = min(values), max(values)
    top = max(high, -low)
    if high - low > max(top / 1000, TINY):
        return Scale(low, high)
    margin = top / 10 if top > TINY else 1  # Rounding is not worth a picture.
    return Scale(low - margin, high + margin)


def knee_for(values: list[float], noise: float) -> float:
    """Where a log axis turns linear, or 0 if a linear axis does not crowd these values.

    Values within ``noise`` of 0 count as 0.
    """
    sizes = sorted(abs(value) for value in values if abs(value) > max(noise, TINY))
    if not sizes:
        return 0.0
    top, quartile, median = sizes[-1], sizes[len(sizes) // 4], sizes[(len(sizes) - 1) // 2]
    if min(values) < -noise:
        return max(quartile, top / 1e4) if median < top / CROWDED else 0.0
    knee = max(sizes[len(sizes) // 10] / 10, noise, min(top, 1) / 10**DECADES, top * TINY)
    return knee if quartile < top / CROWDED else 0.0


def number(value: float, digits: int = 4) -> str:
    """Rounded to ``digits``, with a power of ten where that is shorter."""
    if not isfinite(value):
        return "∞"
    mantissa, power = (float(part) for part in f"{value:.{digits - 1}e}".split("e"))
    if -4 < power < 4:
        return f"{mantissa * 10**power:g}".replace("-", "−")
    factor = {1.0: "", -1.0: "-"}.get(mantissa, f"{mantissa:g}·")
    return factor.replace("-", "−") + "10" + f"{power:.0f}".translate(SUPERSCRIPTS)
