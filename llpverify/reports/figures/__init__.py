"""The pictures and tables of the notebooks. A figure needs no display."""

from llpverify.reports.figures.model import calibration_figure, coefficient_figure, rates_figure
from llpverify.reports.figures.overview import curve_figure, overview_figure
from llpverify.reports.figures.ratio import mixture_figure, ratio_figure
from llpverify.reports.figures.rows import bags_figure, differences_figure
from llpverify.reports.figures.verdicts import evidence_figure, verdict_table

__all__ = [
    "bags_figure",
    "calibration_figure",
    "coefficient_figure",
    "curve_figure",
    "differences_figure",
    "evidence_figure",
    "mixture_figure",
    "overview_figure",
    "rates_figure",
    "ratio_figure",
    "verdict_table",
]
