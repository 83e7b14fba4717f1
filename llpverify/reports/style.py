"""The one style of every plot. A figure needs no display."""

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from llpverify.files import AnyPath, replacing
from llpverify.reports.text import printable

COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"]
"""Mostly Okabe and Ito's palette, which colour-blind readers can tell apart."""

BLUE, RED, GREEN, PINK, YELLOW, SKY, GREY = COLOURS


def canvas(
    columns: int, width: float = 4.2, height: float = 3.7, *, rows: int = 1, shared: bool = False
) -> tuple[Figure, list[Axes]]:
    """A figure and its panels in reading order, each of so many inches."""
    figure = Figure(figsize=(columns * width, rows * height), layout="constrained")
    grid = list(figure.subplots(rows, columns, sharey=shared, squeeze=False).flat)
    for panel in grid:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, grid


def panels(
    rows: int, columns: int, heading: str, *, shared: bool = True
) -> tuple[Figure, list[Axes]]:
    """A canvas of measurements: a heading, grid lines, and room for ``legend``."""
    width, height = max(8, 0.6 + 2.7 * columns) / columns, 2.4 + 1.3 / rows
    figure, grid = canvas(columns, width, height, rows=rows, shared=shared)
    figure.suptitle(plain(heading), fontsize="medium")
    for panel in grid:
        panel.grid(alpha=0.25)
    return figure, grid


def title(panel: Axes, text: str) -> None:
    panel.set_title(plain(text), fontsize="medium", loc="left")


def legend(figure: Figure, columns: int) -> None:
    """One entry for each label in any panel. Matplotlib hides a label that starts with _."""
    entries: dict[str, Artist] = {}
    for panel in figure.axes:
        handles, labels = panel.get_legend_handles_labels()
        entries |= dict(zip(map(plain, labels), handles, strict=True))
    if entries:
        figure.legend(
            entries.values(), entries, loc="outside lower center", ncols=columns, frameon=False
        )


def plain(text: str) -> str:
    """A user's text as text, never as a formula."""
    return "\n".join(map(printable, text.splitlines())).replace("$", r"\$")


def save(figure: Figure, path: AnyPath, dpi: int = 110) -> None:
    """Write a picture atomically, in the format of the path's suffix."""
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=dpi)
