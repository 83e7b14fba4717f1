"""An axis that suits its values, be they moments, tail probabilities or all the same."""

from dataclasses import dataclass
from math import asinh, ceil, floor, log10

DECADES = 12
"""A logarithmic axis draws whatever lies this far below its largest value at 0."""

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Scale:
    """Linear; or, with a ``knee``, logarithmic in both signs and linear from -knee to knee."""

    low: float
    high: float
    knee: float = 0.0

    def share(self, value: float) -> float:
        """0 at the low end of the axis, and 1 at the high end."""
        low, at, high = (
            asinh(v / self.knee) if self.knee else v for v in (self.low, value, self.high)
        )
        return (at - low) / (high - low)

    def ticks(self) -> list[tuple[float, str]]:
        """A few round values and their labels, far enough apart to be read."""
        if not self.knee:
            power = 10.0 ** floor(log10((self.high - self.low) / 4))
            step = next(power * n for n in (1, 2, 5, 10) if self.high - self.low < 4.6 * power * n)
            steps = range(ceil(self.low / step), floor(self.high / step) + 1)
            return [(n * step, number(n * step)) for n in steps]
        top, bottom = floor(log10(max(self.high, -self.low))), ceil(log10(self.knee))
        powers = [sign * 10.0**n for n in range(top, bottom - 1, -1) for sign in (1, -1)]
        kept: list[float] = []
        for value in (0.0, 1.0, *powers):
            is_clear = all(abs(self.share(value) - self.share(other)) > 0.21 for other in kept)
            if is_clear and self.low <= value <= self.high:
                kept.append(value)
        return [(value, number(value)) for value in kept]


def scale_for(values: list[float], noise: float = 0.0, smallest: float = 0.0) -> Scale:
    """Logarithmic if a linear axis would crowd a quarter of the values into a hundredth of it.

    Values within ``noise`` of 0 count as 0, and ``smallest`` is told from 0 however small it is.
    """
    low, high = min(values), max(values)
    top = max(high, -low)
    sizes = sorted(abs(value) for value in values if abs(value) > noise)
    if sizes and (quartile := sizes[len(sizes) // 4]) < top / 100:
        knee = max(quartile, top / 1e4) if low < -noise else sizes[0] / 10
        knee = max(knee, noise, top / 10**DECADES)
        return Scale(low, high, max(min(knee, smallest / 10 or knee), top * 1e-300, 1e-300))
    if high - low <= max(top / 1000, 1e-300):  # Rounding is not worth a picture.
        margin = top / 10 if top > 1e-290 else 1
        return Scale(low - margin, high + margin)
    return Scale(low, high)


def number(value: float) -> str:
    """Four digits at most, with a power of ten where that is shorter."""
    digits, _, power = f"{value:.4g}".partition("e")
    if 0 < abs(value) < 1e-3 and not power:
        digits, _, power = f"{value:.3e}".partition("e")
        digits = f"{float(digits):g}"
    if power:
        factor = digits[:-1] if digits in ("1", "-1") else f"{digits}·"
        digits = f"{factor}10{str(int(power)).translate(SUPERSCRIPTS)}"
    return digits.replace("-", "−")
