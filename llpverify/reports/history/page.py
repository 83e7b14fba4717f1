"""A history as one HTML page that needs no script, no font and no network."""

import base64
import io

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from llpverify.experiments.history.git import Span
from llpverify.experiments.history.steps import METRICS
from llpverify.experiments.history.walk import Track
from llpverify.reports import style
from llpverify.reports.sheets import Sheet
from llpverify.reports.text import printable

TITLES = {"error": "Error", "seconds": "Seconds to fit", "bags_needed": "Bags needed"}
MARKS = {"worse": ("^", style.RED), "better": ("v", style.GREEN), "undecided": ("D", style.YELLOW)}
MOST_LABELS = 40


def render(
    tracks: dict[str, Track],
    span: Span,
    sheets: dict[str, list[Sheet]],
    verdicts: dict[str, str],
    notes: list[str],
) -> str:
    templates = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(str(value)),
    )
    templates.globals |= {"curves": _curves, "METRICS": METRICS, "TITLES": TITLES}
    page = templates.get_template("page.html")
    return page.render(tracks=tracks, span=span, sheets=sheets, verdicts=verdicts, notes=notes)


def _curves(track: Track, span: Span) -> str:
    """An SVG picture in base 64. The commits that were looked at stand evenly spaced."""
    measured = {point.commit for point in track.points}
    commits = [commit for commit in span.line if commit in measured or commit in track.gaps]
    figure, panels = style.canvas(1, 10, 2.3, rows=len(TITLES))
    for panel, (metric, title) in zip(panels, TITLES.items(), strict=True):
        values = np.full((len(commits), 3), np.nan)
        for point in (point for point in track.points if point.metric == metric):
            place = commits.index(point.commit)
            values[place] = point.value
            if point.step and (verdict := point.step.verdict) in MARKS:
                (shape, colour), at = MARKS[verdict], (place, point.value[0])
                panel.plot(*at, shape, color=colour, markersize=10, label=verdict, zorder=3)
        value, low, high = values.T
        panel.plot(value, ".-", color=style.BLUE)
        panel.vlines(range(len(commits)), low, high, color=style.SKY, zorder=1)
        for place in np.flatnonzero(np.isnan(value)).tolist():
            panel.axvspan(place - 0.5, place + 0.5, color=style.GREY, alpha=0.15, lw=0, label="gap")
        panel.set(xticks=[], xlim=(-0.5, len(commits) - 0.5), ymargin=0.3)
        panel.grid(axis="y", alpha=0.25)
        style.title(panel, title)
    ticks = range(len(commits))[:: -1 - len(commits) // MOST_LABELS]
    panels[-1].set_xticks(ticks, [str(commits[t]) for t in ticks], rotation=90, family="monospace")
    style.legend(figure, 4)
    figure.savefig(picture := io.BytesIO(), format="svg")
    return base64.b64encode(picture.getvalue()).decode()
