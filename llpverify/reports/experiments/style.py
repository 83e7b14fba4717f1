"""What the plots of the sweeping commands share."""

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from llpverify.reports.text import printable

COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"]
"""Mostly Okabe and Ito's palette, which colour-blind readers can tell apart."""


def panels(
    rows: int, columns: int, title: str, *, shared: bool = True
) -> tuple[Figure, list[Axes]]:
    """A figure that needs no display, with its panels in reading order."""
    figure = Figure(figsize=(max(8, 0.6 + 2.7 * columns), 1.3 + 2.4 * rows), layout="constrained")
    figure.suptitle(title, fontsize="medium")
    grid = list(figure.subplots(rows, columns, sharey=shared, squeeze=False).flat)
    for panel in grid:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(alpha=0.25)
    return figure, grid


def legend(figure: Figure, columns: int) -> None:
    """One entry for each label in any panel. A learner's name is text, never a formula."""
    entries: dict[str, Artist] = {}
    for panel in figure.axes:
        handles, labels = panel.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    if entries:
        labels = [printable(label).replace("$", r"\$") for label in entries]
        figure.legend(
            list(entries.values()), labels, loc="outside lower center", ncols=columns, frameon=False
        )
