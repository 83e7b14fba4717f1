"""The frame of every figure here."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from llpverify.reports.experiments.style import COLOURS

BLUE, RED, GREEN, PINK, YELLOW, _, GREY = COLOURS


def canvas(columns: int, width: float = 4.2, height: float = 3.7) -> tuple[Figure, list[Axes]]:
    """A row of panels, each of so many inches and on its own scales."""
    figure = Figure(figsize=(columns * width, height), layout="constrained")
    row = list(figure.subplots(1, columns, squeeze=False).flat)
    for panel in row:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, row


def title(panel: Axes, text: str) -> None:
    panel.set_title(text, fontsize="medium", loc="left", parse_math=False)
