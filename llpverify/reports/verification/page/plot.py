"""Measured against predicted, as coordinates for an SVG. The area is WIDTH by HEIGHT, y down."""

from dataclasses import dataclass
from statistics import median

from llpverify.reports.verification.page.scales import number, scale_for
from llpverify.verification.results import Counterexample, Evidence, Point

WIDTH, HEIGHT, PADDING = 360, 250, 16
ERRORS = 2
"""An error bar reaches this many standard errors to each side."""


@dataclass(frozen=True)
class Plot:
    """The strings are SVG paths, and a tick is a coordinate and its label."""

    dots: str
    bars: str
    line: str
    allowed: str
    ring: tuple[int, int] | None
    x_ticks: list[tuple[int, str]]
    y_ticks: list[tuple[int, str]]
    x_label: str
    y_label: str


def draw(evidence: Evidence, example: Counterexample | None) -> Plot:
    """Both axes have one scale, so that equality is the diagonal.

    Where the prediction is constant it is a level line, and the entries stand side by side.
    """
    broken = _broken_entry(evidence, example)
    points = [*evidence.points, *broken]
    predictions = [point.predicted for point in points]
    scale = scale_for(
        [*predictions, *(end for point in points for end in _bar(point))],
        noise=_noise(evidence, points),
        smallest=max((abs(value) for point in broken for value in point[:2]), default=0),
    )

    def x(share: float) -> int:
        return round(PADDING + share * (WIDTH - 2 * PADDING))

    def y(value: float) -> int:
        return round(HEIGHT - PADDING - scale.share(value) * (HEIGHT - 2 * PADDING))

    y_label = "measured (log)" if scale.knee else "measured"
    if max(predictions) - min(predictions) <= 1e-9 * abs(predictions[0]):
        xs = [x((n + 0.5) / len(points)) for n in range(len(points))]
        left = right = y(predictions[0])
        x_ticks, x_label = [], f"entries; predicted {evidence.relation} {number(predictions[0])}"
    else:
        xs = [x(scale.share(predicted)) for predicted in predictions]
        right = round(PADDING - PADDING * (HEIGHT - 2 * PADDING) / (WIDTH - 2 * PADDING))
        left = HEIGHT - right
        x_ticks = [(x(scale.share(value)), label) for value, label in scale.ticks()]
        x_label = y_label.replace("measured", "predicted" if evidence.relation == "=" else "bound")
    dots = [(at, y(point.measured)) for at, point in zip(xs, points, strict=True)]
    bars = [(at, *map(y, _bar(point))) for at, point in zip(xs, points, strict=True)]
    line = f"M0 {left}L{WIDTH} {right}"
    return Plot(
        dots="".join(f"M{across} {down}h0" for across, down in sorted(set(dots))),
        bars="".join(
            f"M{at} {low}V{high}" for at, low, high in sorted(set(bars)) if low > high + 6
        ),
        line=line,
        allowed={"=": "", "≤": f"{line}V{HEIGHT}H0z", "≥": f"{line}V0H0z"}[evidence.relation],
        ring=dots[-1] if broken else None,
        x_ticks=x_ticks,
        y_ticks=[(y(value), label) for value, label in scale.ticks()],
        x_label=x_label,
        y_label=y_label,
    )


def _broken_entry(evidence: Evidence, example: Counterexample | None) -> list[Point]:
    if example is None or example.comparison != evidence.name:
        return []
    return [Point(example.predicted or 0, example.measured or 0, example.standard_error or 0)]


def _bar(point: Point) -> tuple[float, float]:
    reach = ERRORS * point.standard_error
    return point.measured - reach, point.measured + reach


def _noise(evidence: Evidence, points: list[Point]) -> float:
    """How far from 0 an entry may stray that is predicted to be 0."""
    top = max(abs(point.predicted) for point in points)
    zeros = [p for p in points if abs(p.predicted) <= 1e-12 * top and evidence.relation == "="]
    return 5 * median(p.standard_error for p in zeros) + 1e-12 * top if zeros else 0.0
