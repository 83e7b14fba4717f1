"""Measured against predicted, as a small SVG from Matplotlib."""

import io
import re
from itertools import count
from typing import Any

import numpy as np
from markupsafe import Markup, escape
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import AsinhLocator, MaxNLocator

from llpverify.arrays import Floats
from llpverify.engine.results import Counterexample, Evidence, Result
from llpverify.reports import style
from llpverify.reports.verification.words import number

ERRORS = 2
"""An error bar reaches this many standard errors to each side."""

CROWDED = 30
"""The axes are logarithmic if many values are this many times smaller than the largest."""

HUGE = 1e100
"""Larger values are drawn here, and those under its inverse at 0, so that nothing overflows."""

GREY, BLUE, GREEN, RED = "#7b8492", style.BLUE, style.GREEN, style.RED
"""The grey can be read on the light page and on the dark one."""

STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "font.size": 10,
    "text.usetex": False,
    "savefig.bbox": None,
    "axes.linewidth": 0.5,
} | dict.fromkeys(
    ["axes.edgecolor", "axes.labelcolor", "text.color", "xtick.color", "ytick.color"], GREY
)


class Plotter:
    """Draws every plot of a page on one figure, since making axes costs more than drawing them."""

    def __init__(self) -> None:
        with rc_context(STYLE):
            self.figure = Figure(figsize=(3.2, 2.4))
            self.main = self.figure.add_axes((0.24, 0.2, 0.72, 0.77))
            self.strip = self.figure.add_axes((0.24, 0.2, 0.72, 0.18), ylabel="s.e.")
        self.main.xaxis.set_label_coords(0.6, 0.07, self.figure.transFigure)
        for axes in (self.main, self.strip):  # A fixed place saves measuring the tick labels.
            axes.yaxis.set_label_coords(-0.26, 0.5)
        (self.allowed,) = self.main.fill([0], [0], color=GREEN, alpha=0.14, lw=0)
        (self.line,) = self.main.plot([], color=GREY, lw=0.8)
        (self.bars,) = self.main.plot([], color=BLUE, lw=0.8, alpha=0.6)
        (self.dots,) = self.main.plot([], "o", color=BLUE, ms=3.5, mew=0)
        (self.ring,) = self.main.plot([], "o", color=RED, ms=11, mfc="none", mew=1.6)
        (self.residuals,) = self.strip.plot([], "o", color=BLUE, ms=3, mew=0)
        self.strip.axhline(0, color=GREY, lw=0.8)
        self._serial = count()

    def svg(self, evidence: Evidence, example: Counterexample | None) -> Markup:
        """The plot as an element for the page. A ring marks the counterexample, if it is here."""
        # The salt makes the ids of each plot its own, and the same on every run.
        with rc_context(STYLE | {"svg.hashsalt": str(next(self._serial))}):
            self.draw(evidence, example)
            return _element(self.figure, f"{evidence.name}: measured against predicted")

    def draw(self, evidence: Evidence, example: Counterexample | None) -> None:
        """Both axes have one scale, so that equality is the diagonal.

        Where the prediction is constant it is a level line, and the entries stand side by side.
        """
        entries: list[tuple[float | None, ...]] = [*evidence.points]
        if is_broken := example is not None and example.comparison == evidence.name:
            assert example
            broken = (example.predicted, example.measured, example.standard_error)
            entries = [*(entry for entry in entries if entry != broken), broken]
        values = np.clip(np.array(entries, dtype=float), -HUGE, HUGE).T
        predicted, measured, error = np.where(abs(values) < 1 / HUGE, 0, values)
        is_level = np.allclose(predicted, predicted[0], rtol=1e-9, atol=0)
        reach = ERRORS * error
        knee = 0 if evidence.unit == "exponent" else _knee(predicted, measured, error, is_level)

        def along(values: Floats) -> Floats:
            return np.arcsinh(values / knee) if knee else values

        # On a log axis the bars are cut off, since one that nears 0 would squeeze all else.
        ends = along(
            np.r_[predicted, measured, [] if knee else np.r_[measured - reach, measured + reach]]
        )
        margin = max(0.08 * np.ptp(ends), 1e-3 * abs(ends).max()) or 1
        low, high = ends.min() - margin, ends.max() + margin
        x = np.linspace(low, high, len(measured) + 2)[1:-1] if is_level else along(predicted)
        left, right = (along(predicted)[0],) * 2 if is_level else (low, high)
        side = {"=": (right, left), "≤": (low, low), "≥": (high, high)}[evidence.relation]
        self.allowed.set_xy(np.c_[[low, high, high, low], [left, right, *side]])
        self.line.set_data([low, high], [left, right])
        bars = np.c_[along(measured - reach), along(measured + reach), np.full(len(x), np.nan)]
        is_seen = bars[:, 1] - bars[:, 0] > 0.03 * (high - low)
        self.bars.set_data(x[is_seen].repeat(3), bars[is_seen].ravel())
        self.dots.set_data(x, along(measured))
        self.ring.set_data(x[len(x) - is_broken :], along(measured)[len(x) - is_broken :])

        is_sampled = error > 1e-12 * abs(values[:2]).max()
        has_strip = bool(evidence.relation == "=" and not is_level and is_sampled.any())
        scores = (measured - predicted)[is_sampled] / error[is_sampled]
        most = float(np.ceil(abs(scores).max(initial=4)))
        self.residuals.set_data(x[is_sampled], scores)
        self.strip.set(visible=has_strip, xlim=(low, high), ylim=(-1.2 * most, 1.2 * most))
        self.strip.set_yticks([-most, most], [number(-most, 2), number(most, 2)])

        ticks = _ticks(low, high, knee)
        labels = [number(tick, 6) for tick in ticks]
        self.main.set_yticks(along(ticks), labels)
        for axes in (self.main, self.strip):
            has_ticks = not is_level and (axes is self.strip) == has_strip
            axes.set_xticks(along(ticks) if has_ticks else [], labels if has_ticks else [])
        what = "exponent" if evidence.unit == "exponent" else "(log)" if knee else ""
        across = f"{'predicted' if evidence.relation == '=' else 'bound'} {what}"
        self.main.set(
            position=(0.24, 0.43, 0.72, 0.54) if has_strip else (0.24, 0.2, 0.72, 0.77),
            xlim=(low, high),
            ylim=(low, high),
            xlabel=f"all predicted {evidence.relation} {number(predicted[0])}"
            if is_level
            else across,
            ylabel=f"measured {what}",
        )


def curves(results: list[Result]) -> Markup:
    """A panel for each claim: its figures against the parameter that varies, on log axes."""
    with rc_context(STYLE | {"svg.hashsalt": "curves"}):
        figure, panels = style.canvas(len(results), 3.4, 2.6, shared=True)
        for panel, result in zip(panels, results, strict=True):
            found = [f for f in result.figures if f.parameters]
            first = found[0].parameters
            across = max(first, key=lambda n: sum(f.parameters.get(n) != first[n] for f in found))
            for name, colour in zip(
                dict.fromkeys(f.name for f in found), (RED, BLUE), strict=False
            ):
                x, y = np.transpose(
                    [(f.parameters[across], f.value) for f in found if f.name == name]
                )
                panel.plot(x, np.log10(y), "o-", color=colour, ms=4, label=name)
            panel.set(xscale="log", xlabel=across)
            panel.set_xticks(x, [number(value) for value in x])
            panel.minorticks_off()
            panel.yaxis.set_major_locator(MaxNLocator(5, integer=True))
            panel.yaxis.set_major_formatter(lambda power, place: number(10.0**power))
            style.title(panel, result.statement)
        style.legend(figure, 2)
        return _element(figure, " beside ".join(dict.fromkeys(f.name for f in found)))


def _element(figure: Figure, label: str) -> Markup:
    text = io.StringIO()
    figure.savefig(text, format="svg", transparent=True)
    body = text.getvalue().partition("</defs>")[2]  # What comes before is for a file.
    body = re.sub(
        r'(?<=<g) id="[^"]*"|(?<=>)\s+(?=<)|font: [^;"]*;? ?|font-family: [^;"]*;? ?', "", body
    )
    body = re.sub(r"(?<=\d\.\d\d)\d{4}\b(?![^<]*</text>)", "", body.replace("xlink:", ""))
    width, height = 72 * figure.get_size_inches()
    return Markup(
        f'<svg viewBox="0 0 {width:g} {height:g}" role="img" aria-label="{escape(label)}">{body}'
    )


def _knee(predicted: Floats, measured: Floats, error: Floats, is_level: bool) -> float:
    """Where a log axis turns linear, or 0 if a linear axis does not crowd the values."""
    sizes = abs(
        np.r_[predicted[:1], abs(measured).max()] if is_level else np.r_[predicted, measured]
    )
    is_zero = abs(predicted) <= 1e-12 * sizes.max()
    noise = 5 * np.median(error[is_zero]) if is_zero.any() else 0
    if not (sizes := sizes[sizes > max(noise, 1e-12 * min(1, sizes.max()))]).size:
        return 0
    small, quartile = np.quantile(sizes, [0.1, 0.25], method="lower")
    return float(max(small / 10, noise)) if quartile < sizes.max() / CROWDED else 0


def _ticks(low: float, high: float, knee: float) -> Floats:
    """A few round values between two places on an axis."""
    if knee:
        low, high = knee * np.sinh([low, high])
    locator = AsinhLocator(knee, 4, base=10) if knee else MaxNLocator(4, steps=[1, 2, 5, 10])
    ticks = np.asarray(locator.tick_values(low, high), dtype=np.float64)
    return ticks[(low <= ticks) & (ticks <= high)]
