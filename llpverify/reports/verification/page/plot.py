"""Measured against predicted, as coordinates for an SVG. The area is WIDTH by HEIGHT, y down."""

from dataclasses import dataclass
from math import ceil
from statistics import median

from llpverify.reports.verification.page.scales import Scale, knee_for, linear, number
from llpverify.verification.results import Counterexample, Entry, Evidence

WIDTH, HEIGHT, PADDING, STRIP = 360, 250, 18, 64
HUGE = 1e300
"""Larger values are drawn here, so that their differences do not overflow."""

ERRORS = 2
"""An error bar reaches this many standard errors to each side."""


@dataclass(frozen=True)
class Plot:
    """The strings are SVG paths, and a tick is a coordinate and its label.

    ``residuals`` are the dots of a strip, STRIP high, that reaches ``reach`` standard errors up
    and down. It shows the noise that is too small to see on a diagonal.
    """

    dots: str
    bars: str
    line: str
    allowed: str
    ring: tuple[int, int] | None
    residuals: str
    reach: int
    x_ticks: list[tuple[int, str]]
    y_ticks: list[tuple[int, str]]
    x_label: str
    y_label: str


def draw(evidence: Evidence, example: Counterexample | None) -> Plot:
    """Both axes have one scale, so that equality is the diagonal.

    Where the prediction is constant it is a level line, and the entries stand side by side.
    """
    broken = _broken_entry(evidence, example)
    others = [point for point in evidence.points if point not in broken]
    points = [Entry(*(min(max(v, -HUGE), HUGE) for v in point)) for point in others + broken]
    relation = evidence.relation
    first = points[0].predicted
    is_level = all(abs(point.predicted - first) <= 1e-9 * abs(first) for point in points)
    scale = _scale(points, relation, is_level)

    def y(value: float) -> int:
        return HEIGHT - _along(HEIGHT, scale.share(value))

    log = " (log)" if scale.knee else ""
    if is_level:
        xs = [_along(WIDTH, (n + 0.5) / len(points)) for n in range(len(points))]
        left = right = y(first)
        x_ticks, x_label = [], f"all predicted {relation} {number(first)}"
    else:
        xs = [_along(WIDTH, scale.share(point.predicted)) for point in points]
        right = _along(HEIGHT, -PADDING / (WIDTH - 2 * PADDING))
        left = HEIGHT - right
        x_ticks = [(_along(WIDTH, scale.share(value)), label) for value, label in scale.ticks()]
        x_label = ("predicted" if relation == "=" else "bound") + log
    placed = list(zip(xs, points, strict=True))
    dots = [(x, y(point.measured)) for x, point in placed]
    bars = sorted({(x, *map(y, _bar(point))) for x, point in placed})
    residuals, reach = _residuals(placed if relation == "=" and not is_level else [])
    line = f"M0 {left}L{WIDTH} {right}"
    return Plot(
        dots=_dots(dots),
        bars="".join(f"M{x} {low}V{high}" for x, low, high in bars if low > high + 6),
        line=line,
        allowed={"=": "", "≤": f"{line}V{HEIGHT}H0z", "≥": f"{line}V0H0z"}[relation],
        ring=dots[-1] if broken else None,
        residuals=residuals,
        reach=reach,
        x_ticks=x_ticks,
        y_ticks=[(y(value), label) for value, label in scale.ticks()],
        x_label=x_label,
        y_label="measured" + log,
    )


def _scale(points: list[Entry], relation: str, is_level: bool) -> Scale:
    """On a log axis the bars are cut off, since one that nears 0 would squeeze all else."""
    values = [value for point in points for value in (point.predicted, point.measured)]
    if is_level:  # Only the line has to be told from 0.
        knee = knee_for([values[0], max(values, key=abs)], 0)
    else:
        knee = knee_for(values, _noise(points) if relation == "=" else 0)
    if knee:
        return Scale(min(values), max(values), knee)
    return linear([*values, *(end for point in points for end in _bar(point))])


def _noise(points: list[Entry]) -> float:
    """How far from 0 an entry may stray that is predicted to be 0."""
    rounding = 1e-12 * max(abs(point.predicted) for point in points)
    errors = [point.standard_error for point in points if abs(point.predicted) <= rounding]
    return 5 * median(errors) + rounding if errors else 0.0


def _residuals(placed: list[tuple[int, Entry]]) -> tuple[str, int]:
    """An entry whose standard error is mere rounding has no residual."""
    rounding = 1e-12 * max((max(abs(p.predicted), abs(p.measured)) for _, p in placed), default=0)
    sampled = [(x, p) for x, p in placed if p.standard_error > rounding]
    scores = [(x, (p.measured - p.predicted) / p.standard_error) for x, p in sampled]
    reach = ceil(max([4, *(abs(score) for _, score in scores)]))
    return _dots([(x, round(STRIP / 2 * (1 - score / reach))) for x, score in scores]), reach


def _broken_entry(evidence: Evidence, example: Counterexample | None) -> list[Entry]:
    if example is None or example.comparison != evidence.name:
        return []
    return [Entry(example.predicted or 0, example.measured or 0, example.standard_error or 0)]


def _bar(point: Entry) -> tuple[float, float]:
    reach = ERRORS * point.standard_error
    return point.measured - reach, point.measured + reach


def _along(length: int, share: float) -> int:
    return round(PADDING + share * (length - 2 * PADDING))


def _dots(places: list[tuple[int, int]]) -> str:
    """Lines of no length, which a round cap makes dots: a tenth the size of <circle>s."""
    return "".join(f"M{x} {y}h0" for x, y in sorted(set(places)))
