"""The pictures and tables of the notebooks. A figure needs no display."""

from figures.curves import learning_curves
from figures.model import calibration_figure, coefficient_figure
from figures.overview import curve_figure, overview_figure
from figures.ratio import mixture_figure, ratio_figure
from figures.rows import bags_figure, differences_figure
from figures.verdicts import evidence_figure, verdict_table
from llpverify.reports.figures import rates_figure

__all__ = [
    "bags_figure",
    "calibration_figure",
    "coefficient_figure",
    "curve_figure",
    "differences_figure",
    "evidence_figure",
    "learning_curves",
    "mixture_figure",
    "overview_figure",
    "rates_figure",
    "ratio_figure",
    "verdict_table",
]
